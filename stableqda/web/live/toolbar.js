// The buttons around the panels: presets, what the pointer does, undo, presenting and sharing.

import { optionGroup } from "./controls.js";
import { button, el, setText } from "./dom.js";
import { downloadMenu } from "./downloads.js";
import { offerEmbed } from "./embed.js";

const PRESETS_IN_SIGHT = 6;
const TOOLS = {
  probe: ["Inspect", "Click or drag to see why a point is classified as it is."],
  move: ["Move", "Drag a training point."],
  add: ["Add", "Click to add a point to the class whose ellipse is shown."],
  remove: ["Remove", "Click a training point to take it out."],
  line: ["Line", "Drag a line, to see each class's prior × density along it."],
};

export class Toolbar {
  constructor(view) {
    const { presets, generated, column, title } = view.layout;
    this.view = view;
    this.presets = generated ? presets : [];
    this.pills = this.presets.slice(0, PRESETS_IN_SIGHT).map(({ name, caption }, i) => button(name, () => this.open(i), { title: caption }));
    this.more = this.presets.length > PRESETS_IN_SIGHT && this.morePresets();
    this.undo = button("Undo", () => view.undo());
    this.present = button("Present", () => view.present(!view.presenting), { class: "present" });
    this.node = el(
      "div",
      { class: "toolbar" },
      el("div", { class: "presets" }, title && el("h2", {}, title), this.pills, this.more),
      column && this.tools(),
      generated && button("New sample", () => view.change({ do: "resample" })),
      this.undo,
      column && this.present,
    );
    this.sharing = this.sharingButtons();
    this.script = this.sharing.querySelector("[data-kind=script]");
  }

  morePresets() {
    const options = this.presets.map(({ name }, value) => el("option", { value }, name)).slice(PRESETS_IN_SIGHT);
    const onchange = ({ target }) => this.open(+target.value);
    return el("select", { "aria-label": "More presets", onchange }, el("option", { value: "", hidden: "" }, "More"), options);
  }

  tools() {
    const { view } = this, offered = view.layout.editable ? Object.keys(TOOLS) : ["probe", "line"];
    const options = offered.map((tool) => [tool, TOOLS[tool][0]]);
    const [[tools], showTool] = optionGroup("radio", { label: "The pointer on a panel will", options }, "tool", ([tool]) => view.use(tool));
    offered.forEach((tool, i) => { tools.children[i].title = TOOLS[tool][1]; });
    this.showTool = showTool;
    return tools;
  }

  sharingButtons() {
    const { view } = this, { host, channel, layout: { generated, column } } = view;
    const withLink = (action) => async () => {
      await channel.caughtUp();
      action(channel.link || view.frame.link);
    };
    const addToLesson = withLink(async (link) => (await import("../lessons/adding.js")).addToLesson(host, link, view.root));
    return el(
      "div",
      { class: "sharing" },
      downloadMenu(view, column ? ["svg", "png", "data", "script"] : ["svg", "png"]),
      column && generated && host.embedUrl && button("Embed", withLink((link) => offerEmbed(view, link))),
      column && generated && host.lessonsUrl && button("Add to my lesson", addToLesson),
    );
  }

  open(i) {
    this.last = i;
    this.view.change({ do: "open", link: this.presets[i].settings });
  }

  step(by) {
    const i = Math.min(Math.max((this.last ?? -by) + by, 0), this.presets.length - 1);
    if (i >= 0 && i !== this.last) this.open(i);
  }

  // Returns the caption of the preset on screen, if there is one.
  update(frame) {
    const { view, presets, more } = this, current = presets.findIndex(({ settings }) => settings === frame.link);
    if (current >= 0 && view.channel.idle) this.last = current;
    if (current !== this.current) {
      for (const [i, pill] of this.pills.entries()) pill.ariaPressed = i === current;
      if (more) more.value = current < PRESETS_IN_SIGHT ? "" : current;
      if (more) more.classList.toggle("chosen", current >= PRESETS_IN_SIGHT);
      this.current = current;
    }
    this.script?.toggleAttribute("hidden", !frame.hasScript);
    this.showTool?.(view.tool);
    this.undo.disabled = !view.history.length;
    this.undo.title = this.undo.disabled ? "Nothing to undo yet" : "Ctrl+Z";
    setText(this.present, view.presenting ? "Stop presenting" : "Present");
    return presets[current]?.caption;
  }
}
