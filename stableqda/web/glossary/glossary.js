// The glossary: its dialog, its button, and its terms wherever a page shows them.

import { el } from "../live/dom.js";

const [entries, css] = await Promise.all([
  fetch(new URL("glossary.json", import.meta.url)).then((response) => response.json()),
  fetch(new URL("glossary.css", import.meta.url)).then((response) => response.text()),
]);
const style = await new CSSStyleSheet().replace(css);
document.adoptedStyleSheets.push(style);

const byWord = new Map(entries.flatMap((entry) => [entry.term, ...entry.also].map((word) => [word.toLowerCase(), entry])));
const words = [...byWord.keys()].sort((a, b) => b.length - a.length);
const PATTERN = new RegExp(`(?<![\\w-])(${words.join("|")})s?(?![\\w-])`, "gi");
const UNMARKED = "a, button, dialog, dl, summary, select, textarea, svg, style, code, td, h1, h2, .options, .lesson, [role=tab], [role=combobox], [data-testid=stDataFrame]";
const RESCAN_AFTER = 400;
// The element that has the page's colours and text.
const app = () => document.querySelector(".stApp") ?? document.body;

// The first mention of each term in a text.
function mentions(text, seen = new Set()) {
  return [...text.matchAll(PATTERN)]
    .map((match) => ({ entry: byWord.get(match[1].toLowerCase()), start: match.index, end: match.index + match[0].length }))
    .filter(({ entry }) => !seen.has(entry) && seen.add(entry));
}

// A text as nodes, with a button on each term.
export function withTerms(text, seen) {
  let from = 0;
  const parts = mentions(text, seen).flatMap(({ entry, start, end }) => {
    // A button is a box of its own, so a line could break between it and its punctuation.
    const [opening] = text.slice(from, start).match(/[“(]*$/), before = text.slice(from, start - opening.length);
    const [after] = text.slice(end).match(/^(’s)?[.,:;”)²]*/);
    const button = el("button", { class: "term", "aria-haspopup": "dialog", onclick: () => explain(entry) }, text.slice(start, end));
    from = end + after.length;
    return [before, el("span", { class: "unbroken" }, opening, button, after)];
  });
  return [...parts, text.slice(from)];
}

export const definitions = (shown = entries) => shown.flatMap(({ term, meaning }) => [el("dt", {}, term), el("dd", {}, meaning)]);

function explain(entry) {
  // A dialog hears of its closing a moment late, so the last one may still be on the page.
  for (const last of document.querySelectorAll("dialog.glossary")) last.remove();
  const { color, backgroundColor, fontFamily, colorScheme } = getComputedStyle(app());
  const close = () => dialog.close();
  const dialog = el(
    "dialog",
    { class: "glossary", "aria-label": "Glossary", onclose: () => dialog.remove(), onclick: ({ target }) => target === dialog && close() },
    el("header", {}, el("b", {}, "Glossary"), entry && el("button", { onclick: () => { close(); explain(); } }, "All terms"), el("button", { onclick: close, autofocus: "" }, "Close")),
    el("dl", { tabindex: entry ? null : 0 }, definitions(entry && [entry])),
  );
  Object.assign(dialog.style, { color, backgroundColor, fontFamily, colorScheme });
  document.body.append(dialog);
  dialog.showModal();
}

// Streamlit owns the other pages' elements, so their terms are underlined without changing them.
let marks = [], timer;
const watcher = new MutationObserver(([{ target }]) => {
  // Underlines would slow each frame of a drag, so they wait until the live view is still.
  const dragged = target.getRootNode() instanceof ShadowRoot;
  if (dragged) clearTimeout(timer);
  if (dragged || !timer) timer = setTimeout(underline, RESCAN_AFTER);
  highlight(dragged ? [] : marks.filter(({ node, text }) => node.data === text));
});

function* textsIn(root) {
  watcher.observe(root, { childList: true, subtree: true, characterData: true });
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => (node.matches?.(UNMARKED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT));
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.shadowRoot) yield* textsIn(node.shadowRoot);
    else if (node.nodeType === Node.TEXT_NODE) yield node;
  }
}

function underline() {
  timer = null;
  watcher.disconnect();
  marks = [...textsIn(app())].flatMap((node) => mentions(node.data).map((mention) => ({ node, text: node.data, ...mention })));
  highlight(marks);
}

function highlight(found) {
  const ranges = found.map(({ node, start, end }) => new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: end }));
  CSS.highlights.set("glossary", new Highlight(...ranges));
}

document.addEventListener("click", (event) => {
  const { clientX: x, clientY: y } = event, target = event.composedPath()[0];
  const hit = marks.find(({ node, text, start, end }) => {
    if (node.parentNode !== target || node.data !== text || !getSelection().isCollapsed) return false;
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].some(({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom);
  });
  if (!hit) return;
  event.preventDefault();
  explain(hit.entry);
});

export function underlineTerms() {
  if (CSS.highlights) underline();
}

export default function mount({ parentElement }) {
  if (parentElement.querySelector("button")) return;
  parentElement.adoptedStyleSheets = [style];
  parentElement.append(el("button", { class: "open-glossary", "aria-label": "Glossary", onclick: () => explain() }, el("span", {}, "Glossary")));
  underlineTerms();
}
