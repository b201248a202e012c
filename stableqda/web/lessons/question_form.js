// The part of a step's form that asks a question. Python checks what it gives.

import { button, el } from "../live/dom.js";
import { labelled, menu } from "./dialog.js";

const KINDS = [["", "No question"], ["choice", "Multiple choice"], ["number", "A number read from the picture"], ["text", "A short text"], ["goal", "A goal for the controls"]];
const lines = (area) => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
const numberBox = (value, attributes = {}) => el("input", { type: "number", step: "any", value, ...attributes });
const numberIn = (box) => (box.value === "" ? null : +box.value);

// Each gives its fields, and a function that reads them.
const PARTS = {
  choice({ options = [], key }) {
    const area = el("textarea", { rows: 4, oninput: () => offer(right.value) }, options.join("\n")), right = el("select");
    const offer = (chosen) => {
      right.replaceChildren(el("option", { value: "" }, "Choose…"), ...lines(area).map((value) => el("option", { value }, value)));
      right.value = lines(area).includes(chosen) ? chosen : "";
    };
    offer(key?.trim());
    return [[labelled("Options, one a line", area), labelled("The right option", right)], () => ({ options: lines(area), key: right.value })];
  },
  number({ key = {} }, options) {
    // Left blank, it follows the measure.
    const usual = key.tolerance === options.measures[key.measure]?.tolerance;
    const tolerance = numberBox(usual ? null : key.tolerance, { min: 0, placeholder: "the rounding on screen" }), [fields, read] = quantity(key, options);
    const hint = "In percentage points. The answer is worked out for each student’s own sample, as the step opens.";
    return [[el("div", { class: "in-a-row" }, fields), labelled("Tolerance", tolerance, hint)], () => ({ key: { ...read(), tolerance: numberIn(tolerance) ?? undefined } })];
  },
  text({ key = [] }) {
    const area = el("textarea", { rows: 2 }, key.join("\n"));
    return [[labelled("Accepted answers, one a line", area, "Leave it empty to mark the answers yourself.")], () => ({ key: lines(area) })];
  },
  goal({ goal = [{}] }, options) {
    const list = el("div"), readers = new Map();
    const add = (given) => {
      const [fields, read] = condition(given, options);
      const row = el("div", { class: "in-a-row" }, fields, readers.size > 0 && button("×", () => { row.remove(); readers.delete(row); more.hidden = false; }, { "aria-label": "Drop this condition" }));
      readers.set(row, read);
      list.append(row);
      more.hidden = readers.size >= options.mostConditions;
    };
    const more = button("And another condition", () => add({}));
    goal.forEach(add);
    return [[list, more], () => ({ goal: [...readers.values()].map((read) => read()) })];
  },
};

function quantity(given, { measures, models, classes }) {
  const names = Object.entries(models);
  const measure = menu(Object.entries(measures).map(([name, { label }]) => [name, label]), given.measure), model = menu(names, given.model);
  const further = { over: menu(names, given.over ?? names[1][0]), class: menu(classes.map((name) => [name, name]), given.class) };
  const fields = { over: labelled("Over", further.over), class: labelled("Class", further.class) };
  const needs = () => measures[measure.value].needs;
  measure.onchange = () => { for (const [name, field] of Object.entries(fields)) field.hidden = name !== needs(); };
  measure.onchange();
  const read = () => ({ measure: measure.value, model: model.value, ...(needs() && { [needs()]: further[needs()].value }) });
  return [[labelled("Measure", measure), labelled("Model", model), ...Object.values(fields)], read];
}

function condition(given, options) {
  const [fields, read] = quantity(given, options), bound = numberBox(given.at_least ?? given.at_most);
  const side = menu([["at_least", "at least"], ["at_most", "at most"]], "at_most" in given ? "at_most" : "at_least");
  return [[...fields, labelled("Must be", side), labelled("Bound, %", bound)], () => ({ ...read(), [side.value]: numberIn(bound) })];
}

export class QuestionForm {
  constructor(question, options) {
    // Every kind keeps its fields, so that trying another kind loses nothing.
    const parts = Object.entries(PARTS).map(([kind, build]) => [kind, ...build(question?.kind === kind ? question : {}, options)]);
    const particular = el("div");
    this.kind = menu(KINDS, question?.kind);
    this.prompt = el("textarea", { rows: 2, maxlength: options.longest.prompt }, question?.prompt);
    this.points = numberBox(question?.points ?? 1, { min: 0 });
    const fields = el("div", {}, labelled("What you ask", this.prompt), particular, labelled("Points", this.points));
    this.kind.onchange = () => {
      const [, nodes = [], read] = parts.find(([kind]) => kind === this.kind.value) ?? [];
      particular.replaceChildren(...nodes);
      fields.hidden = !read;
      this.read = read;
    };
    this.kind.onchange();
    this.node = el("div", {}, labelled("Question", this.kind), fields);
  }

  get entry() {
    return this.read && { kind: this.kind.value, prompt: this.prompt.value, points: numberIn(this.points), ...this.read() };
  }
}
