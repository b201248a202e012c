// A student's side of an assignment: their name, their answers, and the file that they hand in.

import { button, el, setText, show } from "../live/dom.js";
import { save } from "../live/downloads.js";
import { rich } from "./maths.js";
import { ask, isKeptSafely, keep, kept, NOT_KEPT } from "./requests.js";

const NAME_SETTLES_AFTER = 500;
const solvedFlag = (code) => `${code} solved`;

export const questionHead = ({ number, points }) => `Question ${number} · ${points} ${points === 1 ? "point" : "points"}`;

export class Homework {
  question = el("fieldset", { class: "question" });
  progress = el("span", { role: "status" });
  news = el("small", { role: "status" });
  advice = el("small", { role: "status" });

  constructor(view) {
    this.view = view;
    this.name = kept(view.host, "student") ?? "";
    const oninput = () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.rename(), NAME_SETTLES_AFTER);
    };
    this.nameInput = el("input", { type: "text", value: this.name, autocomplete: "off", oninput, onchange: () => this.rename() });
    this.handInButton = button("Hand in", ({ detail: clicks }) => clicks > 1 || this.handIn());
    this.node = el("div", { class: "student" }, el("label", {}, "Your name or number", this.nameInput), this.progress, this.handInButton, this.news);
  }

  rename() {
    if (this.name === this.nameInput.value) return;
    this.name = this.nameInput.value;
    keep(this.view.host, "student", this.name);
    this.view.load();
  }

  // Answers are kept under the name that they were given with, since it decides the sample.
  get answers() {
    return JSON.parse(kept(this.view.host, `answers:${this.view.outline.student}`) ?? "{}");
  }

  answerTo({ question }) {
    return question ? (this.answers[question.code] ?? "") : "";
  }

  // An attempt at a goal is handed in, but only one that reaches it counts as done.
  isDone(step) {
    return step.question?.kind === "goal" ? !!this.answers[solvedFlag(step.question.code)] : !!this.answerTo(step).trim();
  }

  record(answers) {
    keep(this.view.host, `answers:${this.view.outline.student}`, JSON.stringify({ ...this.answers, ...answers }));
    keep(this.view.host, "answered-as", this.view.outline.name);
    this.showProgress();
    this.view.toolbar.showSteps();
  }

  // A goal opens as the student left it.
  linkOf(step) {
    return (step.question?.kind === "goal" && this.answerTo(step)) || step.link;
  }

  enter(step) {
    const { question, lesson } = step, { student, longest } = this.view.outline;
    this.step = step;
    this.node.hidden = !lesson.homework;
    this.nameInput.maxLength = longest.name;
    this.question.hidden = !question;
    this.question.disabled = !student;
    this.mistake = "";
    show(this.question, [question ?? null, student], () => question && [
      el("legend", {}, questionHead(question)),
      el("p", { id: "prompt" }, rich(question.prompt)),
      this.inputs(question, this.answerTo(step), longest.answer),
      this.advice,
    ].flat());
    this.showProgress();
  }

  inputs({ kind, code, options }, answer, maxlength) {
    const oninput = ({ target }) => this.record({ [code]: target.value });
    const field = { "aria-label": "Your answer", "aria-describedby": "prompt", autocomplete: "off", maxlength, oninput };
    if (kind === "choice") return options.map(({ value, text }) => el("label", {}, el("input", { type: "radio", name: code, value, checked: value === answer && "", oninput }), el("span", {}, rich(text))));
    if (kind === "text") return el("textarea", { ...field, rows: 3 }, answer);
    return kind === "number" && el("input", { ...field, type: "text", value: answer, onchange: ({ target }) => this.checkNumber(target.value) });
  }

  async checkNumber(text) {
    const { step, view } = this;
    const mistake = await ask(view.host, { call: "check-number", text }).then(() => "", (error) => error.message);
    if (step !== this.step) return;
    this.mistake = mistake;
    if (view.frame) this.update(view.frame);
  }

  update(frame) {
    const { question } = this.step;
    if (!question) return;
    if (question.kind === "goal" && !this.question.disabled) this.recordGoal(question.code, frame);
    setText(this.advice, this.adviceOn(question, frame));
  }

  // A setting that reached the goal is not given up for one that misses it.
  recordGoal(code, { link, solved, untouched }) {
    const { answers } = this, flag = solvedFlag(code);
    if (link !== answers[code] && (solved || !(untouched || answers[flag]))) this.record({ [code]: link, [flag]: solved });
  }

  adviceOn({ kind, code }, { solved, untouched }) {
    if (this.question.disabled) return "Type your name or number above. It gives you a sample of your own.";
    if (!isKeptSafely()) return NOT_KEPT;
    if (kind === "number" && !untouched) return "This asks about the picture as the step opens. Press Reset to see it again.";
    if (kind === "goal" && !solved && this.answers[solvedFlag(code)]) return "You reached the goal before, and that setting is the one handed in.";
    return this.mistake;
  }

  get tally() {
    const asked = this.step.lesson.steps.filter(({ question }) => question);
    return `${asked.filter((step) => this.isDone(step)).length} of ${asked.length} answered`;
  }

  showProgress() {
    const { host, outline } = this.view, named = !!outline.student, before = kept(host, "answered-as");
    const renamed = before && !Object.keys(this.answers).length;
    setText(this.progress, this.tally);
    setText(this.news, renamed ? `Another name is another sample. The answers of “${before}” come back with that name.` : "");
    this.handInButton.disabled = !named;
    this.handInButton.title = named ? "Save your answers as one file, to send to your lecturer" : "Type your name or number first";
  }

  async handIn() {
    const { view } = this, file = view.files[this.step.lesson.name];
    try {
      await view.loading;
      await view.channel.caughtUp();
      const { name, text } = await ask(view.host, { call: "hand-in", file, student: view.outline.name, answers: this.answers });
      save(text, name);
      setText(this.news, `Saved as ${name}, with ${this.tally}. Send that file to your lecturer.`);
    } catch (error) {
      setText(this.news, `Nothing was saved. ${error.message}`);
    }
  }
}
