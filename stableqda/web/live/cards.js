// The numbers beside a panel, and the key and sentences under all of them.

import { el } from "./dom.js";
import { classKey, dashKey } from "./marks.js";

export function cardParts(card, frame, onClose) {
  const title = el("h3", {}, card.name, dashKey(card.dash));
  if (card.failure) return [title, el("p", { class: "failure" }, card.failure)];
  return [
    title,
    el("p", { class: "detail" }, card.detail),
    el("p", { class: card.best ? "accuracy best" : "accuracy" }, el("strong", {}, card.accuracy), " accuracy"),
    card.gap && el("p", { class: "gap" }, card.gap),
    card.terms && termsTable(card.terms, frame, onClose),
    tailTable(card, frame),
  ];
}

function tailTable(card, { classes }) {
  const bar = (share, colour) => el("span", { class: "bar" }, el("i", { style: `scale:${share} 1;background:${colour}` }));
  return el(
    "div",
    { class: "tails" },
    el("p", { title: "The share of each class's farthest held-out rows that the model gets right." }, "Tail recall", el("strong", {}, card.tailRecall)),
    card.tails.map(({ share, count }, k) => el("div", {}, classKey(classes[k]), bar(share, classes[k].colour), el("span", {}, count))),
  );
}

function termsTable(terms, { classes, probe }, onClose) {
  const heads = { prior: "log prior", volume: "−½ log det of the scatter", distance: "log likelihood of the distance", chance: "posterior" };
  return el(
    "table",
    { class: "terms" },
    el("caption", {}, probe.text, el("button", { "aria-label": "Close this point", onclick: onClose }, "×")),
    el("tr", {}, el("td"), Object.entries(heads).map(([text, title]) => el("th", { title }, text))),
    terms.map(({ cells, wins }, k) => el("tr", { class: wins && "wins" }, el("td", {}, classKey(classes[k])), cells.map((cell) => el("td", {}, cell)))),
  );
}

export function legendParts({ legend, classes }, withClasses) {
  return [...(withClasses ? classes.map(classKey) : []), ...legend.map(({ text, dash }) => el("span", {}, dash && dashKey(dash), text))];
}
