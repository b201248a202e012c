// The live view with a step's words beside it. A step changes when its first frame arrives.

import { Chart } from "./chart.js";
import { Controls } from "../live/controls.js";
import { el, patch, sheet, show } from "../live/dom.js";
import { withTerms } from "../glossary/glossary.js";
import { mounter } from "../hosts/server.js";
import { STEPS, View } from "../live/view.js";
import { Stepper } from "./stepper.js";

const style = await sheet(new URL("./lesson.css", import.meta.url));

class LessonView extends View {
  constructor(parent, host) {
    super(parent, host);
    parent.adoptedStyleSheets.push(style);
    this.root.classList.add("lesson");
    this.toolbar = new Stepper(this);
    this.chart = new Chart();
    const part = (name, role) => (this[name] = el("div", { class: name, role }));
    this.script = el("article", { class: "script" }, part("words"), el("div", { class: "formula" }, part("rule"), part("rows")), part("finding", "status"), this.footer.notes);
    this.controls = { node: el("div") };
    this.root.append(this.toolbar.node, this.script, this.toolbar.turns, el("div", { class: "pictures" }, this.stage.node, this.chart.node), this.controls.node, this.footer.node);
    this.root.addEventListener("pointerdown", () => { this.pointed = true; });
  }

  follow(before) {
    const { lessons, start, problem, loads } = this.data;
    this.steps = lessons.flatMap((lesson) => lesson.steps.map((step) => ({ ...step, lesson })));
    const same = this.find(this.target?.key);
    if (!before) this.go(this.find(start), problem);
    else if (loads > before.loads) this.go(this.steps.find(({ lesson }) => lesson.own));
    else if (same?.link !== this.target.link) this.go(same ?? this.find(start));
    else {
      this.target = same;
      this.channel.refresh();
    }
  }

  find(key) {
    return this.steps.find((step) => step.key === key);
  }

  go(step, problem) {
    if (!step) return;
    Object.assign(this, { target: step, answer: null, problems: problem ? [problem] : [] });
    this.layout ??= step.layout;
    this.jump(step.link);
  }

  turn(by) {
    this.go(this.steps[this.steps.indexOf(this.target) + by]);
  }

  context() {
    return { ...super.context(), step: this.target.key, answer: this.answer };
  }

  receive(frame) {
    const step = this.target;
    if (frame.step !== step.key) return;
    show(this.words, [step.key, step.title, step.text, step.layout], () => this.enter(step));
    const [lesson, name] = step.key.split("/"), address = `lesson=${lesson}&step=${name}`;
    if (!`${location.search}&`.includes(`${address}&`)) this.host.writeLink(address);
    super.receive(frame);
  }

  enter(step) {
    const { root } = this, seen = new Set(), old = this.controls.node;
    this.layout = step.layout;
    this.controls = new Controls(step.layout, this);
    old.replaceWith(this.controls.node);
    this.selected = step.layout.controls.find(({ k }) => k > 0)?.k ?? 0;
    root.dataset.step = step.key;
    root.classList.toggle("charted", step.charted);
    root.classList.toggle("with-tails", step.tails);
    this.stage.size = null;
    // On a phone the button that leads here is a long way below the words.
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
    const answers = step.answers.map((answer) => el("button", { onclick: () => { this.answer = answer; this.channel.refresh(); } }, answer));
    const text = el("p", {}, withTerms(step.text, seen));
    this.rule.replaceChildren(...withTerms(step.rule, seen));
    this.answers = answers;
    return [el("h2", {}, step.title), text, answers.length && el("div", { class: "answers" }, answers)];
  }

  showFrame() {
    const { rows, chart, finding, solved, bare, panels, cards } = this.frame;
    this.root.classList.toggle("plain", bare);
    this.root.classList.toggle("strips", cards.length === panels.length && panels.length < 3);
    patch(this.rows, rows.flatMap(([working, result]) => [el("span", {}, working), el("b", {}, result)]));
    patch(this.finding, [solved === null ? finding && new Text(finding) : el("span", { class: solved ? "solved" : "unsolved" }, solved ? "✓ Solved" : "Not solved yet")]);
    for (const button of this.answers) button.ariaPressed = button.textContent === this.answer;
    super.showFrame();
    this.chart.show(chart, this.theme);
  }

  get keyed() {
    return !this.frame.handles.length;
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
    if (target.closest?.("dialog, [data-testid=stPopoverBody]") || event.defaultPrevented) return;
    // In a lecture, a slider that was just dragged must not take the clicker's arrows.
    const ownsArrows = event.key.startsWith("Arrow") && target.matches?.("input") && !(this.presenting && this.pointed);
    if (by && !ownsArrows && !event.altKey && !event.metaKey && !event.ctrlKey) this.turn(by);
    else if (event.key === "Escape" && this.presenting) this.present(false);
    else return super.shortcut(event);
    event.preventDefault();
  }
}

export default mounter(LessonView);
