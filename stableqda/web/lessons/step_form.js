// The form for one step of one's own lesson. It gives the step as a lesson file has it.

import { el } from "../live/dom.js";
import { labelled, menu } from "./dialog.js";
import { QuestionForm } from "./question_form.js";
import { ask } from "./requests.js";

export class StepForm {
  // `altered` is the link of the step's picture, if that has been changed on the page.
  static async create(host, entry, altered = null) {
    return new StepForm(entry, await ask(host, { call: "form", scenario: entry.scenario }), altered);
  }

  constructor(entry, options, altered) {
    const { longest, controls, usualControls, mostControls } = options, chosen = entry.controls ?? usualControls;
    Object.assign(this, { before: entry, chosen: [...chosen], altered });
    this.title = el("input", { type: "text", value: entry.title, maxlength: longest.title, autofocus: "" });
    this.caption = el("textarea", { rows: 3, maxlength: longest.caption }, entry.caption);
    this.numbers = menu(Object.entries(options.numbers), entry.numbers);
    this.retake = el("input", { type: "checkbox" });
    this.question = new QuestionForm(entry.question, options);
    this.node = el(
      "div",
      { class: "step-form" },
      labelled("Title", this.title),
      labelled("Caption", this.caption, "Maths goes between dollar signs, in LaTeX: $\\mu_k$."),
      altered && el("label", {}, this.retake, " Use the picture as it now stands"),
      this.controlChoice(controls, mostControls),
      this.question.node,
    );
  }

  controlChoice(controls, most) {
    const summary = el("summary"), labels = Object.fromEntries(controls);
    const update = () => {
      summary.textContent = `Controls to show: ${this.chosen.map((name) => labels[name]).join("; ") || "none"}`;
      for (const box of boxes) box.disabled = !box.checked && this.chosen.length >= most;
    };
    const onchange = ({ target: { value, checked } }) => {
      this.chosen = checked ? [...this.chosen, value] : this.chosen.filter((name) => name !== value);
      update();
    };
    const boxes = controls.map(([value]) => el("input", { type: "checkbox", value, checked: this.chosen.includes(value) && "", onchange }));
    update();
    const list = el("div", { class: "control-choice" }, boxes.map((box) => el("label", {}, box, ` ${labels[box.value]}`)));
    return el("details", {}, summary, el("small", {}, `At most ${most}. Untick one to choose another.`), list, labelled("Numbers under the caption", this.numbers));
  }

  get entry() {
    const scenario = this.retake.checked ? this.altered : this.before.scenario;
    return { title: this.title.value, caption: this.caption.value, controls: this.chosen, scenario, numbers: this.numbers.value, question: this.question.entry };
  }
}
