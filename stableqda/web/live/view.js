// One live view: it shows each frame that Python sends back, in any host.
//
// The host is a small object:
//   ask(request)         a promise of Python's answer; an error with `lost` set is tried again
//   readLink(), writeLink(query), onLink(listener)     the address, without its "?"
//   keep(key, text), kept(key)                         what outlives a reload
//   present(on)          hides or shows the navigation around the view
//   ownsPage             keys pressed anywhere on the page are meant for this view
//   embedUrl(query), lessonsUrl(query), firstFrame     optional

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { el, sheet } from "./dom.js";
import { embedded } from "./embed.js";
import { Footer } from "./footer.js";
import { History } from "./history.js";
import { Section } from "./section.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";

const style = await sheet(new URL("./style.css", import.meta.url));

const SETTLE_AFTER = 120;
const SLOW_AFTER = 700;
export const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

export class View {
  selected = 0; // a class
  cluster = 0; // of that class
  tool = "probe";
  problems = [];
  history = new History();
  stop = new AbortController();

  constructor(parent, host) {
    this.host = host;
    this.root = el("div", { class: "live", "data-frame": 0 });
    parent.adoptedStyleSheets = [style];
    parent.append(this.root);
    this.address = new Address(host);
    this.stage = new Stage(this);
    this.footer = new Footer();
    this.channel = new Channel(host, {
      context: () => this.context(),
      onRequest: () => this.wait(),
      onFrame: (frame) => this.receive(frame),
      onTrouble: (text) => this.trouble(text),
    });
    this.listen();
  }

  listen() {
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.stop.signal });
    on(this.root, "pointerdown", ({ button, target }) => {
      // A menu swallows the release that would end the hold.
      this.holding = !button && !target.matches("select");
      this.history.endGesture();
    });
    on(this.root, "keydown", (event) => event.repeat || this.history.endGesture());
    for (const type of ["pointerup", "pointercancel"]) on(window, type, () => this.release());
    on(window, "keydown", (event) => {
      if (this.host.ownsPage || this.presenting || this.root.matches(":hover, :focus-within")) this.shortcut(event);
    });
    this.host.onLink?.(() => !this.channel.closed && this.layout?.address && this.address.link && this.jump(this.address.link));
  }

  // What goes to Python with each request.
  context() {
    return { aspect: this.stage.aspect, hold: !!this.holding, lineSize: this.section?.size() };
  }

  // `data` has a `layout`, a link to `start` from, and a `table` that changes when the rows do.
  // Call it again whenever they or the theme change.
  show(data) {
    const before = this.data;
    this.data = data;
    const { color, backgroundColor, fontFamily } = getComputedStyle(this.root);
    const dark = Number(color.match(/[\d.]+/)?.[0]) > 128;
    this.theme = { ink: color, paper: backgroundColor, font: fontFamily, dark };
    this.root.style.colorScheme = dark ? "dark" : "light";
    this.follow(before);
  }

  follow(before) {
    const { data, address, host } = this;
    this.layout = data.layout.address && address.shown ? embedded(data.layout, address.shown) : data.layout;
    if (JSON.stringify(before?.layout) !== JSON.stringify(data.layout)) this.build();
    if (before?.start === data.start) return this.channel.refresh();
    if (before) return this.jump(data.start);
    const link = this.layout.address ? address.link : "";
    if (host.firstFrame && [host.firstFrame.link, ""].includes(link)) this.draw(host.firstFrame);
    this.jump(link);
  }

  build() {
    const { layout, root } = this;
    this.frame = null;
    this.tool = "probe";
    this.toolbar = new Toolbar(this);
    this.controls = new Controls(layout, this);
    this.section?.close();
    this.section = new Section(this);
    root.replaceChildren(this.toolbar.node, this.controls.node, this.stage.node, this.section.node, this.footer.node, this.toolbar.sharing);
    root.style.setProperty("--height", layout.height);
    root.classList.toggle("full", layout.column);
    root.classList.toggle("embedded", !!layout.embedded);
    this.present(false);
  }

  present(on) {
    this.presenting = on;
    this.root.classList.toggle("presenting", on);
    this.root.classList.toggle("column", this.layout.column && !on);
    this.host.present(on || !!this.layout.embedded);
    if (this.frame) this.showFrame();
  }

  jump(link) {
    this.history.clear();
    this.channel.jump(link);
  }

  change(change) {
    if (this.frame && !change.do.endsWith("probe")) this.history.note(this.channel.link || this.frame.link);
    this.movedWhileHeld ||= this.holding && change.do !== "probe";
    this.problems = [];
    this.channel.send(change);
  }

  undo() {
    if (this.history.length) this.channel.send({ do: "open", link: this.history.back() });
  }

  select(k, cluster = 0) {
    Object.assign(this, { selected: k, cluster });
    this.showFrame();
  }

  use(tool) {
    this.tool = tool;
    if (this.frame) this.showFrame();
  }

  release() {
    const { holding, movedWhileHeld } = this;
    this.holding = this.movedWhileHeld = false;
    if (movedWhileHeld) this.channel.refresh();
    else if (holding && this.frame && this.channel.idle) this.settle();
  }

  shortcut(event) {
    const target = event.composedPath()[0];
    const typing = target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox])");
    const ownsArrows = event.key.startsWith("Arrow") && target.matches?.("input, select");
    const mine = this.presenting && this.layout.column;
    if (event.defaultPrevented || typing || target.closest?.("dialog")) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "z") this.undo();
    else if (mine && event.key === "Escape") this.present(false);
    else if (mine && STEPS[event.key] && !ownsArrows) this.toolbar.step(STEPS[event.key]);
    else return;
    event.preventDefault();
  }

  wait() {
    this.root.ariaBusy = true;
    clearTimeout(this.slow);
    // A picture that was drawn ahead of time is not out of date until something is changed.
    const stale = () => this.channel.busy && (this.frame !== this.host.firstFrame || this.history.length > 0);
    this.slow = setTimeout(() => this.root.classList.toggle("waiting", stale()), SLOW_AFTER);
  }

  trouble(text) {
    this.root.ariaBusy = false;
    this.root.classList.remove("waiting");
    this.showNotes([text]);
  }

  receive(frame) {
    this.root.classList.remove("waiting");
    // An undo must not bring another table's priors or inspected point to this one.
    if (this.frame && String(this.frame.subject) !== String(frame.subject)) this.history.clear();
    if (frame.problems.length) this.problems = frame.problems;
    this.draw(frame);
    this.settleSoon();
  }

  draw(frame) {
    this.frame = frame;
    this.selected = Math.min(this.selected, frame.classes.length - 1);
    this.cluster = Math.min(this.cluster, (frame.clusters[this.selected]?.length ?? 1) - 1);
    this.showFrame();
    this.root.dataset.frame = Number(this.root.dataset.frame) + 1;
  }

  settleSoon() {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.settle(), SETTLE_AFTER);
  }

  settle() {
    // Writing the address costs as much as a frame, so it waits for the end of a drag.
    if (this.layout.address && !this.holding && this.channel.link) this.address.write(this.channel.link);
    this.root.ariaBusy = !this.channel.idle;
    if (this.holding || !this.channel.idle) return;
    this.history.endGesture();
    // Only a head start: if it fails, the next request finds out why.
    if (this.frame?.lookAround) this.channel.fetch({ lookAround: this.frame.lookAround }).catch(() => {});
  }

  showFrame() {
    const { frame } = this;
    this.section?.show(frame);
    this.stage.show(frame);
    this.footer.showLegend(frame, this.keyed);
    this.controls.update(frame, this.channel.idle);
    this.caption = this.toolbar.update(frame);
    this.showNotes(this.problems);
  }

  showNotes(problems) {
    this.footer.showNotes(problems, this.caption, this.frame?.notes ?? []);
  }

  // Whether the key under the panels names the classes, which the cards otherwise do.
  get keyed() {
    return !this.layout.generated && (!!this.frame.probe || !!this.frame.section);
  }

  // Whether the classes' letters and handles are drawn.
  get lettered() {
    return this.layout.editable;
  }

  get weight() {
    return this.presenting ? 1.5 : 1;
  }

  close() {
    this.channel.closed = true;
    this.stop.abort();
    this.stage.close();
    this.section?.close();
    clearTimeout(this.settling);
    if (this.presenting || this.layout?.embedded) this.host.present(false);
  }
}
