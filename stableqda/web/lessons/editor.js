// The "My lesson" dialog: name, order, edit, save and load one's own lesson.

import { button, el } from "../live/dom.js";
import { save } from "../live/downloads.js";
import { Dialog, filePicker, labelled } from "./dialog.js";
import { showGrading } from "./grading.js";
import { OwnLesson } from "./own_lesson.js";
import { ask, encoded, isKeptSafely, keepLesson, NOT_KEPT } from "./requests.js";
import { StepForm } from "./step_form.js";

const HOW_TO_START = "Set up a scenario in the Playground and press “Add to my lesson”, for each step. Or load a lesson file, or an assignment that you were sent.";
const WHERE_IT_IS = "It is kept in this browser. Save it as a file to share it, or to keep it for good.";

export class Editor {
  constructor(view) {
    this.view = view;
    this.own = new OwnLesson(view.host);
  }

  open() {
    this.dialog = new Dialog(this.view.root, "My lesson");
    this.show({ steps: [] });
    this.dialog.action(async () => this.show(await this.own.change()))();
  }

  // A button that changes the lesson, and then shows it here and on the page.
  changer(text, change, attributes) {
    return button(text, this.dialog.action(async () => this.changed(await change())), attributes);
  }

  changed(lesson, address) {
    this.show(lesson);
    this.view.load(address);
  }

  show(lesson) {
    const { dialog, own } = this, { steps, copy } = lesson;
    const saver = (text, pick, name, title) => button(text, dialog.action(async () => save(pick(await own.change()), name)), { title });
    this.listed = own.file;
    dialog.body.replaceChildren(...(steps.length ? this.listing(lesson) : [el("p", {}, HOW_TO_START)]));
    dialog.foot.replaceChildren(...[
      steps.length && saver("Save as a file", ({ file }) => file, "lesson.json", copy && "With the answer key: keep it for grading"),
      copy && saver("Save the student’s copy", ({ copy }) => copy, "assignment.json", "Without the answer key"),
      filePicker("Load a lesson file", dialog.action(([file]) => this.load(file))),
      own.earlier.length && this.changer("Undo the last change", () => own.undo()),
      button("Grade hand-ins", dialog.action(() => this.grade(copy && own.file))),
    ].filter(Boolean));
  }

  listing({ title, steps, longestTitle }) {
    const { own, dialog, view } = this;
    const oninput = ({ target }) => own.change({ do: "rename", title: target.value }).then(
      () => { this.listed = own.file; view.load(); },
      (error) => dialog.say(error.message),
    );
    return [
      labelled("The lesson’s title", el("input", { type: "text", value: title, maxlength: longestTitle, oninput })),
      el("ol", {}, steps.map((step, index) => this.row(step, index))),
      el("small", {}, isKeptSafely() ? WHERE_IT_IS : NOT_KEPT),
    ];
  }

  row({ title, entry }, index) {
    const changer = (text, action) => this.changer(text, () => this.changeStep({ do: action, index }));
    const edit = button("Edit", this.dialog.action(() => this.editStep(entry, index)));
    return el("li", {}, el("span", {}, `${index + 1}. ${title}`, entry.question && el("small", {}, " · asks a question")), index > 0 && changer("Move up", "raise"), edit, changer("Remove", "remove"));
  }

  // A step's number means something only in the list that is on screen.
  async changeStep(change) {
    const lesson = await this.own.change();
    if (this.listed === this.own.file) return this.own.change(change);
    this.show(lesson);
    throw new Error("The lesson has been changed in another tab. Check it under “My lesson”, and try again.");
  }

  async editStep(entry, index) {
    const { view } = this, key = `own/step-${index + 1}`;
    const altered = view.shown.key === key && view.channel.link !== view.shown.link && !view.shown.lesson.homework;
    const form = await StepForm.create(view.host, entry, altered && view.channel.link);
    const dialog = new Dialog(view.root, `Step ${index + 1}`);
    dialog.body.append(form.node);
    dialog.foot.append(button("Save the step", dialog.action(async () => {
      this.changed(await this.changeStep({ do: "update", index, entry: form.entry }), `lesson=own&step=step-${index + 1}`);
      dialog.close();
    }), { class: "main" }));
  }

  grade(file) {
    this.dialog.close();
    showGrading(this.view, file);
  }

  async load(chosen) {
    const { view, own, dialog } = this;
    const { name, file } = await ask(view.host, { call: "open", data: await encoded(chosen) });
    if (name === "own") return this.changed(await own.load(file), "lesson=own");
    keepLesson(view.host, name, file);
    dialog.close();
    view.load(`lesson=${name}`);
  }
}
