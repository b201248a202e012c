// The numbers beside a panel.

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
    card.terms && termsTable(card, frame, onClose),
    tailTable(card, frame),
  ];
}

export const captionParts = (card) => [el("span", {}, card.name), el("b", {}, card.accuracy ?? "not fitted")];

function tailTable(card, { classes }) {
  const bar = (share, colour) => el("span", { class: "bar" }, el("i", { style: `scale:${share} 1;background:${colour}` }));
  return el(
    "div",
    { class: classes.length > 6 ? "tails many" : "tails" },
    el("p", { title: "The share of each class's farthest held-out rows that the model gets right." }, "Tail recall", el("strong", {}, card.tailRecall)),
    card.tails.map(({ share, count }, k) => el("div", {}, classKey(classes[k]), bar(share, classes[k].colour), el("span", {}, count))),
  );
}

function termsTable({ terms, heads }, { classes, probe }, onClose) {
  return el(
    "table",
    { class: "terms", style: `--terms:${heads.length}` },
    el("caption", {}, probe.text, el("button", { "aria-label": "Close this point", onclick: onClose }, "×")),
    el("tr", {}, el("td"), heads.map(([text, title]) => el("th", { title }, text))),
    terms.map(({ cells, wins }, k) => el("tr", { class: wins && "wins" }, el("td", {}, classKey(classes[k])), cells.map((cell) => el("td", {}, cell)))),
  );
}
