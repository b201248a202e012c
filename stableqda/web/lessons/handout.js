// A lesson laid out for paper. While it is open, it is all that the browser prints.

import { button, el, setText, sheet } from "../live/dom.js";
import { questionHead } from "./homework.js";
import { loadMaths, mathsStyle, rich } from "./maths.js";
import { ask, pause } from "./requests.js";
import { rowParts, ruleParts } from "./script.js";

const style = await sheet(new URL("./handout.css", import.meta.url));
const ASK_AGAIN_AFTER = 500;
const PANEL_ASPECT = 1.25;

export async function showHandout(view, lesson) {
  if (document.querySelector("dialog.handout")) return;
  const status = el("span", { role: "status" }), paper = el("div", { class: "sheet" }), holder = el("div");
  const print = button("Print", () => window.print(), { disabled: "" });
  const dialog = el("dialog", { class: "handout", "aria-label": "Handout", onclose: () => dialog.remove() }, holder);
  const inside = holder.attachShadow({ mode: "open" });
  inside.adoptedStyleSheets = [mathsStyle, style];
  if (!document.adoptedStyleSheets.includes(style)) document.adoptedStyleSheets.push(style);
  inside.append(el("nav", { class: "handout-bar" }, status, print, button("Close", () => dialog.close())), paper);
  document.body.append(dialog);
  dialog.showModal();
  view.stop.signal.addEventListener("abort", () => dialog.close());

  paper.append(el("h1", {}, lesson.title));
  if (lesson.homework) paper.append(el("p", {}, "Name or number: ", el("bdi", {}, view.homework.name || "_".repeat(30))));
  try {
    for (const [i, step] of lesson.steps.entries()) {
      setText(status, `Drawing step ${i + 1} of ${lesson.steps.length}…`);
      const page = await pageOf(view, { ...step, lesson }, () => dialog.open);
      if (!dialog.open) return;
      paper.append(section(step, i + 1, page, view.script.symbols));
    }
    await Promise.all([loadMaths(), ...[...paper.querySelectorAll("img")].map((image) => image.decode())]);
    setText(status, "");
    print.disabled = false;
  } catch (error) {
    setText(status, `The handout is not complete. ${error.message}`);
  }
}

async function pageOf(view, step, wanted) {
  const request = { ...view.naming(step), link: step.link, changes: [], aspect: PANEL_ASPECT, hold: false, export: "handout" };
  for (;;) {
    const page = await ask(view.host, request);
    if (!page.pending || !wanted()) return page;
    await pause(ASK_AGAIN_AFTER);
  }
}

function section(step, place, { figures, rows, finding }, symbols) {
  const images = figures.map((svg) => el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `Figure for “${step.title}”` }));
  return el(
    "section",
    {},
    el("h2", {}, `${place}. ${step.title}`),
    el("p", {}, rich(step.text)),
    step.guesses.length > 0 && boxes(step.guesses.map((text) => [{ text }])),
    el("figure", {}, images),
    el("div", { class: "working" }, el("div", {}, ruleParts(step, symbols)), el("div", {}, rowParts(rows, symbols))),
    finding && el("p", {}, el("b", {}, finding)),
    step.question && question(step.question),
  );
}

function question(asked) {
  const room = asked.options.length ? boxes(asked.options.map(({ text }) => text)) : el("div", { class: `room ${asked.kind}` });
  return el("div", {}, el("h3", {}, questionHead(asked)), el("p", {}, rich(asked.prompt)), room);
}

const boxes = (texts) => el("ul", {}, texts.map((text) => el("li", {}, rich(text))));
