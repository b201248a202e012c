// The "Grade hand-ins" dialog. Python marks each file in turn, and keeps none.

import { button, el, setText } from "../live/dom.js";
import { save } from "../live/downloads.js";
import { Dialog, filePicker } from "./dialog.js";
import { ask, encoded } from "./requests.js";

const NEEDS_THE_KEY = "First choose the lecturer’s file, which has the answer key. Those of the ready assignments are in the package, in stableqda/lessons/assignments.";

// `own` is the file of one's own lesson, if that asks questions.
export function showGrading({ host, root }, own) {
  const dialog = new Dialog(root, "Grade hand-ins"), status = el("p", { role: "status" }), results = el("div");
  const pickers = [
    filePicker("Choose the folder of hand-ins", dialog.action(grade), { webkitdirectory: "" }),
    filePicker("Choose hand-in files", dialog.action(grade), { multiple: "" }),
  ];
  let file;

  async function useLesson(text) {
    const { title, questions } = await ask(host, { call: "markable", file: text });
    file = text;
    setText(status, `Marking “${title}”, which asks ${questions} ${questions === 1 ? "question" : "questions"}.`);
    for (const picker of pickers) picker.hidden = false;
    results.replaceChildren();
    dialog.foot.replaceChildren();
  }

  async function chooseLesson([chosen]) {
    await useLesson((await ask(host, { call: "open", data: await encoded(chosen) })).file);
  }

  async function grade(chosen) {
    const marked = [], lesson = file;
    dialog.foot.replaceChildren();
    for (const each of chosen) {
      if (!dialog.node.open) return;
      results.replaceChildren(el("progress", { max: chosen.length, value: marked.length }));
      const name = each.webkitRelativePath.replace(/^[^/]*\//, "") || each.name;
      marked.push((await ask(host, { call: "mark", file: lesson, name, data: await encoded(each).catch(() => "") })).marked);
    }
    showBook(await ask(host, { call: "gradebook", file: lesson, marked: marked.filter(Boolean) }));
  }

  function showBook({ marks, summary, leftOut, csv, summaryCsv }) {
    const named = leftOut.map(([name, why]) => el("li", {}, el("bdi", {}, name), `: ${why}`));
    results.replaceChildren(
      ...(named.length ? [el("h3", {}, `Left out (${named.length})`), el("ul", {}, named)] : []),
      ...table("By question", summary),
      ...table(`Marks (${marks.length - 1})`, marks),
    );
    const saver = (text, content, name, attributes) => button(text, dialog.action(() => save(content, name)), attributes);
    dialog.foot.replaceChildren(saver("Save the gradebook", csv, "gradebook.csv", { class: "main" }), saver("Save the summary", summaryCsv, "summary.csv"));
  }

  dialog.node.classList.add("wide");
  for (const picker of pickers) picker.hidden = true;
  setText(status, NEEDS_THE_KEY);
  dialog.body.append(status, el("div", { class: "in-a-row" }, filePicker("Choose the lecturer’s file", dialog.action(chooseLesson)), pickers), results);
  if (own) dialog.action(() => useLesson(own))();
}

function table(title, [heads, ...rows]) {
  const row = (cells, tag) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  return [el("h3", {}, title), el("div", { class: "scrolls" }, el("table", { "aria-label": title }, row(heads, "th"), rows.map((cells) => row(cells, "td"))))];
}
