// The live view with a step's words beside it. A step changes when its first frame arrives.
//
// Beyond what View needs, the host may have `published` (lesson files by name),
// `openPlayground({ link, table })` and `opensTables`.

import { ChartView } from "../live/chart.js";
import { Controls } from "../live/controls.js";
import { el, sheet } from "../live/dom.js";
import { downloadMenu } from "../live/downloads.js";
import { STEPS, View } from "../live/view.js";
import { Homework } from "./homework.js";
import { mathsStyle } from "./maths.js";
import { ask, keptLesson } from "./requests.js";
import { Script } from "./script.js";
import { Stepper } from "./stepper.js";

const style = await sheet(new URL("./lesson.css", import.meta.url));
const ASK_AGAIN_AFTER = 500;
let lastSeen = ""; // a step's key, for a return from another page

export class LessonView extends View {
  steps = [];
  knobs = {};

  constructor(parent, host) {
    super(parent, host);
    parent.adoptedStyleSheets.push(mathsStyle, style);
    this.root.classList.add("lesson");
    this.toolbar = new Stepper(this);
    this.script = new Script(this);
    this.homework = new Homework(this);
    this.chart = new ChartView({ onSet: (name, value) => this.change({ do: "set", name, k: 0, value }), onResize: () => this.channel.refresh() });
    this.controls = { node: el("div") };
    this.assemble();
    this.root.addEventListener("pointerdown", () => { this.pointed = true; });
    host.onLink?.(() => this.channel.closed || this.load(host.readLink()));
    // Another tab may have added a step.
    addEventListener("storage", ({ key }) => key?.includes("lesson:") && this.load(), { signal: this.stop.signal });
  }

  assemble() {
    const { script, homework, footer, toolbar } = this;
    this.saving = { panels: downloadMenu(this, ["svg", "png"], "Picture"), charted: downloadMenu(this, ["svg", "png"], "Chart", { part: "chart" }) };
    footer.node.append(el("div", { class: "saving" }, Object.values(this.saving)));
    this.root.append(
      toolbar.node,
      el("article", { class: "script" }, homework.node, script.words, homework.question, script.formula, script.finding, footer.notes),
      toolbar.turns,
      el("div", { class: "pictures" }, this.stage.node, this.chart.node),
      this.controls.node,
      footer.node,
    );
  }

  follow(before) {
    if (!before) this.load(this.host.readLink());
    else if (this.target) this.channel.refresh();
  }

  // The lesson files on offer, by name.
  get files() {
    const here = ["assignment", "own"].map((name) => [name, keptLesson(this.host, name)]).filter(([, file]) => file);
    return { ...this.host.published, ...Object.fromEntries(here) };
  }

  // Read the lessons afresh. Go to the step that `address` names, or else stay.
  load(address = "") {
    const request = { call: "outline", files: this.files, student: this.homework.name, address, last: this.target?.key ?? lastSeen };
    const isLatest = () => this.loading === loading && !this.channel.closed;
    const loading = ask(this.host, request).then(
      (outline) => isLatest() && this.useOutline({ ...outline, name: request.student }, address),
      (error) => {
        this.trouble(error.message);
        if (error.lost && isLatest()) this.load(address);
      },
    );
    this.loading = loading;
  }

  useOutline(outline, address) {
    this.outline = outline;
    this.steps = outline.groups.flatMap(({ lessons }) => lessons.flatMap((lesson) => lesson.steps.map((step) => ({ ...step, lesson }))));
    const step = (!address && this.find(this.target?.key)) || this.find(outline.start);
    if (address || step.key !== this.target?.key || step.link !== this.target.link) return this.go(step, outline.problems);
    this.target = step;
    this.channel.refresh();
  }

  find(key) {
    return this.steps.find((step) => step.key === key);
  }

  go(step, problems = [], link = step && this.homework.linkOf(step)) {
    if (!step) return;
    Object.assign(this, { target: step, guessed: null, knobs: {}, problems });
    this.layout ??= step.layout;
    this.jump(link);
  }

  reset() {
    this.go(this.target, [], this.target.link);
  }

  turn(by) {
    this.go(this.steps[this.steps.findIndex(({ key }) => key === this.target?.key) + by]);
  }

  guess(answer) {
    this.guessed = answer;
    this.channel.refresh();
  }

  change(change) {
    // What is still on screen belongs to the step before.
    if (this.shown?.key !== this.target.key) return;
    if (!this.target.knobs.includes(change.name)) return super.change(change);
    this.knobs[change.name] = change.value;
    this.channel.refresh();
  }

  // What tells Python which step is meant.
  naming({ key, entry, lesson }) {
    return { step: key, entry, student: lesson.homework ? this.outline.name : "" };
  }

  context() {
    // With no chart on screen to measure, the last one's room is the best guess.
    if (this.shown?.charted) this.chartRoom = this.chart.ask();
    return { ...super.context(), ...this.naming(this.target), knobs: this.knobs, guess: this.guessed, chart: this.chartRoom };
  }

  receive(frame) {
    const step = this.target;
    if (frame.step !== step.key) return;
    if (step !== this.shown) this.enter(step);
    this.root.classList.toggle("pending", !!frame.pending);
    if (frame.pending) return this.awaitResults();
    // The chart's room is known only once the step is laid out.
    if (step.charted && String(this.chart.size) !== this.chart.asked) this.channel.refresh();
    super.receive(frame);
  }

  awaitResults() {
    this.frame = null;
    this.toolbar.update();
    this.script.update(null);
    clearTimeout(this.asking);
    this.asking = setTimeout(() => this.channel.refresh(), ASK_AGAIN_AFTER);
  }

  enter(step) {
    const { root } = this, old = this.controls.node, moved = step.key !== this.shown?.key;
    const [lesson, name] = step.key.split("/");
    this.host.writeLink(`lesson=${lesson}&step=${name}`);
    lastSeen = step.key;
    Object.assign(this, { shown: step, layout: step.layout, controls: new Controls(step.layout, this) });
    old.replaceWith(this.controls.node);
    this.selected = step.layout.controls.find(({ k }) => k > 0)?.k ?? 0;
    root.dataset.step = step.key;
    for (const flag of ["charted", "panels"]) {
      root.classList.toggle(flag, step[flag]);
      this.saving[flag].hidden = !step[flag];
    }
    root.classList.toggle("with-tails", step.tails);
    this.stage.size = null;
    this.script.enter(step);
    this.homework.enter(step);
    // On a phone the button that leads here is a long way below the words.
    if (moved && root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  showFrame() {
    const { frame } = this, { bare, panels, cards } = frame;
    this.root.classList.toggle("plain", bare);
    this.root.classList.toggle("strips", cards.length === panels.length && panels.length < 3);
    this.homework.update(frame);
    this.script.update(frame);
    if (this.shown.panels) this.stage.show(frame);
    this.chart.show(frame.chart);
    this.footer.showLegend(frame, this.keyed);
    this.controls.update(frame, this.channel.idle);
    this.toolbar.update();
    this.showNotes(this.problems);
  }

  get keyed() {
    return this.shown.panels && !this.lettered;
  }

  get lettered() {
    return this.frame.handles.length > 0;
  }

  get weight() {
    return Math.max(super.weight, this.stage.size.width > 300 ? 1.2 : 1);
  }

  present(on) {
    this.stage.size = null;
    super.present(on);
  }

  shortcut(event) {
    const target = event.composedPath()[0], by = STEPS[event.key];
    if (event.key === "Tab") this.pointed = false;
    if (event.defaultPrevented || event.composedPath().some((node) => node.matches?.("dialog"))) return;
    // In a lecture, a slider that was just dragged must not take the clicker's arrows.
    const clicker = this.presenting && this.pointed && !target.matches?.("textarea, [type=text]");
    const ownsArrows = event.key.startsWith("Arrow") && target.matches?.("input, textarea") && !clicker;
    if (by && !ownsArrows && !event.altKey && !event.metaKey && !event.ctrlKey) this.turn(by);
    else if (event.key === "Escape" && this.presenting) this.present(false);
    else return super.shortcut(event);
    event.preventDefault();
  }

  close() {
    super.close();
    this.chart.close();
    clearTimeout(this.asking);
  }
}
