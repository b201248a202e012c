// The row above the panels: presets, what a click does, undo and presentation.

import { optionGroup } from "./controls.js";
import { el, setText } from "./dom.js";

export class Toolbar {
  constructor(view) {
    const { presets, editable, generated, column, title } = view.layout;
    const button = (text, onclick, attributes = {}) => el("button", { onclick, ...attributes }, text);
    const options = { probe: "Inspect", add: "Add", remove: "Remove" };
    const [[tools], showTool] = optionGroup("radio", { label: "A click on a panel will", options }, "tool", ([tool]) => { view.tool = tool; });
    showTool(view.tool);
    tools.title = "What a click on a panel does. Points are added to the class whose ellipse is shown.";
    this.view = view;
    this.presets = generated ? presets.map(({ name, caption }, i) => button(name, () => this.open(i), { title: caption })) : [];
    this.undo = button("Undo", () => view.undo());
    this.present = button("Present", () => view.present(!view.presenting), { class: "present" });
    this.node = el(
      "div",
      { class: "toolbar" },
      el("div", { class: "presets" }, title && el("h2", {}, title), this.presets),
      editable && column && tools,
      generated && button("New sample", () => view.change({ do: "resample" })),
      this.undo,
      column && this.present,
    );
  }

  open(i) {
    this.last = i;
    this.view.change({ do: "open", link: this.view.layout.presets[i].settings });
  }

  step(by) {
    const i = Math.min(Math.max((this.last ?? -by) + by, 0), this.presets.length - 1);
    if (i >= 0 && i !== this.last) this.open(i);
  }

  // Returns the caption of the preset on screen, if there is one.
  update(frame) {
    const { presets } = this.view.layout, current = presets.findIndex(({ settings }) => settings === frame.link);
    if (current >= 0 && this.view.channel.idle) this.last = current;
    this.presets.forEach((button, i) => button.setAttribute("aria-pressed", i === current));
    this.undo.disabled = !this.view.history.length;
    this.undo.title = this.undo.disabled ? "Nothing to undo yet" : "Ctrl+Z";
    setText(this.present, this.view.presenting ? "Stop presenting" : "Present");
    return this.presets.length ? presets[current]?.caption : undefined;
  }
}
