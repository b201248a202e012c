// The ways from step to step, and the buttons that act on the whole step.

import { el, setText, show } from "../live/dom.js";

export class Stepper {
  constructor(view) {
    const button = (text, onclick, attributes = {}) => el("button", { onclick, ...attributes }, text);
    this.view = view;
    this.lessons = el("select", { "aria-label": "Lesson", onchange: () => view.go(view.find(this.lessons.value)) });
    this.steps = el("nav", { class: "presets", "aria-label": "Steps" });
    this.resample = button("New sample", () => view.change({ do: "resample" }));
    this.present = button("Present", () => view.present(!view.presenting), { class: "present" });
    this.node = el(
      "div",
      { class: "toolbar" },
      this.lessons,
      this.steps,
      this.resample,
      button("Reset", () => view.go(view.target)),
      button("Open in the Playground", () => view.host.setTriggerValue("playground", true)),
      this.present,
    );
    this.back = button("← Back", () => view.turn(-1));
    this.next = button("Next →", () => view.turn(1), { class: "next" });
    this.turns = el("div", { class: "turns" }, this.back, this.next);
  }

  update() {
    const { view } = this, { target, steps } = view, { lesson } = target;
    const firsts = view.data.lessons.map(({ title, steps: [{ key }] }) => [key, title]);
    show(this.lessons, firsts, () => firsts.map(([value, title]) => el("option", { value }, title)));
    this.lessons.value = lesson.steps[0].key;
    const named = lesson.steps.map(({ key, title }) => [key, title]);
    show(this.steps, named, () => named.map(([key, title], i) => el("button", { title, "aria-label": `Step ${i + 1}: ${title}`, onclick: () => view.go(view.find(key)) }, `${i + 1}`)));
    named.forEach(([key], i) => { this.steps.children[i].ariaPressed = key === target.key; });
    if (this.shown !== target.key) this.steps.scrollLeft = this.steps.querySelector("[aria-pressed=true]").offsetLeft - this.steps.clientWidth / 2;
    this.shown = target.key;
    const following = steps[steps.indexOf(target) + 1];
    this.back.disabled = target === steps[0];
    this.back.title = this.back.disabled ? "This is the first step" : "Left arrow or Page Up";
    this.next.disabled = !following;
    this.next.title = following ? "Right arrow or Page Down" : "";
    setText(this.next, !following ? "The end" : following.lesson === lesson ? "Next →" : `${following.lesson.title} →`);
    this.resample.hidden = !target.layout.generated;
    setText(this.present, view.presenting ? "Stop presenting" : "Present");
  }
}
