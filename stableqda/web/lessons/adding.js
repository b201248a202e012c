// The Playground's "Add to my lesson": the scenario on screen becomes a step, or a step's new picture.

import { button, el } from "../live/dom.js";
import { save } from "../live/downloads.js";
import { Dialog, labelled, menu } from "./dialog.js";
import { OwnLesson } from "./own_lesson.js";
import { isKeptSafely, NOT_KEPT } from "./requests.js";
import { StepForm } from "./step_form.js";

export function addToLesson(host, link, root) {
  if (root.querySelector("dialog")) return;
  const dialog = new Dialog(root, "Add to my lesson"), own = new OwnLesson(host);

  async function offer(steps, index) {
    const isNew = index === steps.length;
    const form = await StepForm.create(host, { ...steps[index]?.entry, scenario: link });
    const places = [[steps.length, "A new last step"], ...steps.map(({ title }, i) => [i, `The new picture of step ${i + 1}: ${title}`])];
    const place = menu(places, index, { onchange: dialog.action(() => offer(steps, +place.value)) });
    const add = async () => confirm(await own.change({ do: isNew ? "add" : "update", index, entry: form.entry }), isNew ? null : index + 1);
    dialog.body.replaceChildren(...(steps.length ? [labelled("Make this scenario", place)] : []), form.node);
    dialog.foot.replaceChildren(button(isNew ? "Add this scenario" : "Save the step", dialog.action(add), { class: "main" }));
    form.title.focus();
  }

  function confirm({ steps, file }, changed) {
    const place = changed ?? steps.length, href = host.lessonsUrl(`lesson=own&step=step-${place}`);
    dialog.body.replaceChildren(el("p", { role: "status" }, `It is step ${place} of your lesson. `, isKeptSafely() ? "The lesson is kept in this browser." : NOT_KEPT));
    dialog.foot.replaceChildren(el("a", { href }, `See step ${place} of your lesson`), button("Save as a file", dialog.action(() => save(file, "lesson.json"))));
  }

  dialog.action(async () => {
    const { steps } = await own.change();
    await offer(steps, steps.length);
  })();
}
