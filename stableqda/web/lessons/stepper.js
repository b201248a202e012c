// The ways from step to step, and the buttons that act on the whole step or lesson.

import { button, el, setText, show } from "../live/dom.js";
import { Editor } from "./editor.js";
import { showHandout } from "./handout.js";

export class Stepper {
  constructor(view) {
    const editor = new Editor(view);
    this.view = view;
    this.lessons = el("select", { "aria-label": "Lesson", onchange: () => view.go(view.find(this.lessons.value)) });
    this.steps = el("nav", { class: "presets", "aria-label": "Steps" });
    this.resample = button("New sample", () => view.change({ do: "resample" }));
    this.playground = button("Open in the Playground", () => this.openPlayground());
    this.present = button("Present", () => view.present(!view.presenting), { class: "present" });
    const actions = [
      this.resample,
      button("Reset", () => view.reset()),
      this.playground,
      button("Handout", () => showHandout(view, view.target.lesson), { class: "off-stage", title: "This lesson, laid out for printing" }),
      button("My lesson", () => editor.open(), { class: "off-stage", title: "Edit, save or load a lesson, or grade homework" }),
      this.present,
    ];
    this.node = el("div", { class: "toolbar" }, el("div", { class: "ways" }, this.lessons, this.steps), el("div", { class: "step-actions" }, actions));
    this.back = button("← Back", () => view.turn(-1));
    this.next = button("Next →", () => view.turn(1), { class: "next" });
    this.turns = el("div", { class: "turns" }, this.back, this.next);
  }

  async openPlayground() {
    const { host, channel, target } = this.view;
    await channel.caughtUp();
    host.openPlayground({ link: channel.link, table: target.table });
  }

  update() {
    const { view } = this, { shown, host } = view;
    this.showLessons();
    this.showSteps();
    this.showTurns();
    // A question is about the student's own sample, and is marked on it.
    this.resample.hidden = !shown.sampled || !!shown.question;
    this.playground.hidden = !host.openPlayground || !shown.panels || (!!shown.table && host.opensTables === false);
    setText(this.present, view.presenting ? "Stop presenting" : "Present");
  }

  showLessons() {
    const { outline, shown } = this.view;
    const groups = outline.groups.map(({ title, lessons }) => [title, lessons.map(({ title, steps }) => [steps[0].key, title])]);
    const options = (lessons) => lessons.map(([value, title]) => el("option", { value }, title));
    show(this.lessons, groups, () => groups.map(([label, lessons]) => el("optgroup", { label }, options(lessons))));
    this.lessons.value = shown.lesson.steps[0].key;
  }

  showSteps() {
    const { view, steps } = this, { shown, homework } = view;
    const named = shown.lesson.steps.map(({ key, title }) => [key, title]);
    show(steps, named, () => named.map(([key, title], i) => button(`${i + 1}`, () => view.go(view.find(key)), { title, "aria-label": `Step ${i + 1}: ${title}` })));
    shown.lesson.steps.forEach((step, i) => {
      steps.children[i].ariaPressed = step.key === shown.key;
      steps.children[i].classList.toggle("answered", homework.isDone(step));
    });
    if (this.centred !== shown.key) steps.scrollLeft = steps.querySelector("[aria-pressed=true]").offsetLeft - steps.clientWidth / 2;
    this.centred = shown.key;
  }

  showTurns() {
    const { shown, steps } = this.view, place = steps.findIndex(({ key }) => key === shown.key), following = steps[place + 1];
    this.back.disabled = !place;
    this.back.title = place ? "Left arrow or Page Up" : "This is the first step";
    this.next.disabled = !following;
    this.next.title = following ? "Right arrow or Page Down" : "";
    const onward = following?.lesson.name === shown.lesson.name ? "Next" : following?.lesson.title;
    setText(this.next, following ? `${onward} →` : "The end");
  }
}
