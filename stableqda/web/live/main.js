// One live view: it holds the current link, and shows each frame that Python sends back.

import { cardParts, legendParts } from "./cards.js";
import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { el, patch, show } from "./dom.js";
import { Painter } from "./draw.js";
import { keyHelp, listen } from "./gestures.js";
import { Toolbar } from "./toolbar.js";

export const sheet = async (name) => new CSSStyleSheet().replace(await (await fetch(new URL(name, import.meta.url))).text());
const style = await sheet("style.css");

const SETTLE_AFTER = 120;
const SLOW_AFTER = 700;
const UNDO_STEPS = 200;
export const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const addressedLink = () => (new URLSearchParams(location.search).has("v") ? location.search.slice(1) : "");
const presenters = new Set();

export function writeAddress(link) {
  const streamlitParts = location.search.slice(1).split("&").filter((part) => part.startsWith("embed"));
  history.replaceState(history.state, "", `?${[link, ...streamlitParts].join("&")}`);
}

function hideChrome(view, on) {
  presenters[on ? "add" : "delete"](view);
  document.body.classList.toggle("presenting", presenters.size > 0);
}

export class View {
  selected = 0;
  tool = "probe";
  history = [];
  problems = [];
  canvases = [];
  painter = new Painter();
  stop = new AbortController();

  constructor(parent) {
    this.root = el("div", { class: "live", "data-frame": 0 });
    parent.adoptedStyleSheets = [style];
    parent.append(this.root);
    this.channel = new Channel({
      context: () => this.context(),
      onRequest: () => this.wait(),
      // The session is gone, as after a restart. A run of the script brings a new token.
      onExpired: () => this.setTriggerValue("rerun", true),
      onFrame: (frame) => this.receive(frame),
      onTrouble: (text) => {
        this.root.ariaBusy = false;
        this.root.classList.remove("waiting");
        this.showNotes([text]);
      },
    });
    this.sizes = new ResizeObserver(() => this.measure());
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.stop.signal });
    on(this.root, "pointerdown", ({ button, target }) => {
      // A menu swallows the release that would end the hold.
      this.holding = !button && !target.matches("select");
      this.gesture = null;
    });
    on(this.root, "keydown", (event) => { if (!event.repeat) this.gesture = null; });
    for (const type of ["pointerup", "pointercancel"]) on(window, type, () => this.release());
    on(window, "keydown", (event) => this.shortcut(event));
    on(window, "popstate", () => this.layout.address && addressedLink() && this.jump(addressedLink()));
  }

  context() {
    return { token: this.data.token, aspect: this.aspect ?? 1.25, hold: !!this.holding };
  }

  // Called on each run of the script, and when the theme changes.
  connect({ data, setTriggerValue }) {
    const before = this.data;
    Object.assign(this, { data, setTriggerValue, page: location.pathname });
    const { color, backgroundColor, fontFamily } = getComputedStyle(this.root);
    const dark = Number(color.match(/[\d.]+/)[0]) > 128;
    this.theme = { ink: color, paper: backgroundColor, font: fontFamily, dark };
    this.root.style.colorScheme = dark ? "dark" : "light";
    this.follow(before);
  }

  follow(before) {
    const { data } = this;
    this.layout = data.layout;
    if (JSON.stringify(before?.layout) !== JSON.stringify(data.layout)) this.build();
    if (!before) this.jump(this.layout.address ? addressedLink() : "");
    else if (before.start !== data.start) this.jump(data.start);
    else this.channel.refresh();
  }

  build() {
    const { layout, root } = this;
    this.toolbar = new Toolbar(this);
    this.controls = new Controls(layout, this);
    this.makeParts();
    root.replaceChildren(this.toolbar.node, this.controls.node, this.stage, this.footer);
    root.style.setProperty("--height", layout.height);
    root.classList.toggle("full", layout.column);
    this.frame = null;
    this.present(false);
  }

  makeParts() {
    this.stage = el("div", { class: "stage" });
    this.legend = el("div", { class: "legend" });
    this.notes = el("div", { class: "notes", role: "status" });
    this.footer = el("footer", {}, this.legend, this.notes);
  }

  present(on) {
    this.presenting = on;
    this.root.classList.toggle("presenting", on);
    this.root.classList.toggle("column", this.layout.column && !on);
    hideChrome(this, on);
    if (this.frame) this.showFrame();
  }

  jump(link) {
    this.history = [];
    this.channel.jump(link);
  }

  // One undo step covers a whole drag, or a held key.
  change(change) {
    if (!this.gesture && this.frame && !change.do.endsWith("probe")) {
      if (this.history.at(-1) !== this.channel.link) this.history = [...this.history, this.channel.link].slice(-UNDO_STEPS);
      this.gesture = true;
    }
    this.movedWhileHeld ||= this.holding && change.do !== "probe";
    this.problems = [];
    this.channel.send(change);
  }

  undo() {
    this.gesture = null;
    if (this.history.length) this.channel.send({ do: "open", link: this.history.pop() });
  }

  select(k) {
    this.selected = k;
    this.showFrame();
  }

  release() {
    const reframe = this.movedWhileHeld;
    this.holding = this.movedWhileHeld = false;
    if (reframe) this.channel.refresh();
  }

  shortcut(event) {
    const target = event.composedPath()[0];
    const typing = target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox])");
    const ownsArrows = event.key.startsWith("Arrow") && target.matches?.("input, select");
    const mine = this.presenting && this.layout.column;
    if (event.defaultPrevented || typing) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "z") this.undo();
    else if (mine && event.key === "Escape") this.present(false);
    else if (mine && STEPS[event.key] && !ownsArrows) this.toolbar.step(STEPS[event.key]);
    else return;
    event.preventDefault();
  }

  wait() {
    this.root.ariaBusy = true;
    clearTimeout(this.slow);
    this.slow = setTimeout(() => this.root.classList.toggle("waiting", this.channel.busy), SLOW_AFTER);
  }

  receive(frame) {
    this.root.classList.remove("waiting");
    this.frame = frame;
    if (frame.problems.length) this.problems = frame.problems;
    this.selected = Math.min(this.selected, frame.classes.length - 1);
    this.showFrame();
    this.root.dataset.frame = Number(this.root.dataset.frame) + 1;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.settle(), SETTLE_AFTER);
  }

  settle() {
    const { link } = this.channel;
    if (this.layout.address && location.pathname === this.page) writeAddress(link);
    this.root.ariaBusy = !this.channel.idle;
    if (!this.holding && this.channel.idle) this.gesture = null;
  }

  showFrame() {
    const { frame, layout } = this;
    show(this.stage, [frame.panels.map((panel) => panel.models), layout.editable], () => this.arrange(frame));
    this.size ??= { width: this.canvases[0].clientWidth, height: this.canvases[0].clientHeight };
    this.paint();
    const close = () => this.change({ do: "unprobe" });
    frame.cards.forEach((card, i) => patch(this.cards[i], cardParts(card, frame, close)));
    patch(this.legend, legendParts(frame, this.keyed));
    this.controls.update(frame, this.channel.idle);
    this.caption = this.toolbar.update(frame);
    this.showNotes(this.problems);
  }

  // Whether the key under the panels names the classes, which the cards otherwise do.
  get keyed() {
    return false;
  }

  // Whether the classes' letters and handles are drawn.
  get lettered() {
    return this.layout.editable;
  }

  get weight() {
    return this.presenting ? 1.5 : 1;
  }

  showNotes(problems) {
    const { notes = [] } = this.frame ?? {};
    const lines = [[problems, "problem"], [[this.caption], "caption"], [notes, "note"]];
    show(this.notes, lines, () => lines.flatMap(([texts, kind]) => texts.map((text) => text && el("span", { class: kind }, `${text} `))));
  }

  arrange({ panels, cards, values }) {
    const names = (models) => cards.filter(({ key }) => models.includes(key)).map(({ name }) => name).join(", ");
    this.cards = cards.map(({ key }) => el("section", { class: "card", "data-model": key }));
    this.canvases = panels.map(({ models }) => el("canvas", {
      tabindex: 0, role: "application", "aria-label": `Decision regions of ${names(models)}. ${keyHelp(this.layout.editable)}`,
    }));
    for (const canvas of this.canvases) listen(canvas, this);
    const plots = this.canvases.map((canvas) => el("div", { class: "plot" }, canvas, el("p", { class: "key-help" }, keyHelp(this.layout.editable))));
    this.size = null;
    this.sizes.disconnect();
    this.sizes.observe(plots[0]);
    this.stage.dataset.count = cards.length;
    this.stage.dataset.layout = cards.length > 1 ? values.layout : "panels";
    if (panels.length < cards.length) return [plots[0], el("div", { class: "cards" }, this.cards)];
    return plots.map((plot, i) => el("div", { class: "panel" }, plot, this.cards[i]));
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.canvases[0];
    if (!width || !height || !this.frame) return;
    this.size = { width, height };
    this.paint();
    if (Math.abs(width / height / this.aspect - 1) < 0.01) return;
    this.aspect = width / height;
    this.channel.refresh();
  }

  paint() {
    const look = { ...this.theme, ...this.size, weight: this.weight };
    this.painter.paint(this.canvases, this.frame, look, this.lettered ? this.selected : null);
  }

  close() {
    this.channel.closed = true;
    this.stop.abort();
    this.sizes.disconnect();
    clearTimeout(this.settling);
    hideChrome(this, false);
  }
}

const views = new WeakMap();

export const mounter = (Kind) => (component) => {
  const parent = component.parentElement;
  if (!views.has(parent)) views.set(parent, new Kind(parent));
  const view = views.get(parent);
  view.connect(component);
  // Streamlit also runs the clean-up of a call that a newer one has overtaken.
  return () => setTimeout(() => parent.isConnected || view.close());
};

export default mounter(View);
