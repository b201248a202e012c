// The column beside the picture: a step's words, its formula with live numbers, and its finding.

import { withTerms } from "../glossary/glossary.js";
import { button, el, patch, show } from "../live/dom.js";
import { rich } from "./maths.js";
import { keep, kept } from "./requests.js";

export const ruleParts = (step, symbols, plain = (text) => [text]) => (symbols && step.symbols.length ? rich(step.symbols) : plain(step.rule));
export const rowParts = (rows, symbols) => rows.flatMap((row) => [el("span", {}, symbols && row.symbols ? rich(row.symbols) : row.working), el("b", {}, row.result)]);

export class Script {
  words = el("div", { class: "words" });
  rule = el("div", { class: "rule" });
  rows = el("div", { class: "rows" });
  finding = el("div", { class: "finding", role: "status" });

  constructor(view) {
    this.view = view;
    this.symbols = !!kept(view.host, "symbols");
    const box = el("input", { type: "checkbox", checked: this.symbols && "", onchange: () => this.useSymbols(box.checked) });
    this.toggle = el("label", { class: "symbols", title: "Write the formulas in the textbooks’ symbols" }, box, "Symbols");
    this.formula = el("div", { class: "formula" }, this.toggle, this.rule, this.rows);
  }

  useSymbols(on) {
    this.symbols = on;
    keep(this.view.host, "symbols", on ? "on" : null);
    this.enter(this.step);
    this.update(this.view.frame);
  }

  enter(step) {
    const { view } = this, seen = new Set(), marked = (text) => withTerms(text, seen);
    this.step = step;
    this.guesses = step.guesses.map((guess) => button(guess, () => view.guess(guess)));
    this.words.replaceChildren(el("h2", {}, step.title), el("p", {}, rich(step.text, marked)));
    if (step.guesses.length) this.words.append(el("div", { class: "answers" }, this.guesses));
    this.rule.replaceChildren(...ruleParts(step, this.symbols, marked));
    this.toggle.hidden = !step.symbols.length;
  }

  // Without a frame, Python is still working on the step.
  update(frame) {
    const { rows = [], finding = "Working this out, once for everyone…", solved = null } = frame ?? {};
    const verdict = el("span", { class: solved ? "solved" : "unsolved" }, solved ? "✓ Solved" : "Not solved yet");
    show(this.rows, [rows, this.symbols], () => rowParts(rows, this.symbols));
    patch(this.finding, [solved === null ? finding && new Text(finding) : verdict]);
    for (const guess of this.guesses) guess.ariaPressed = guess.textContent === this.view.guessed;
  }
}
