// The key to the marks, and the sentences under the panels.

import { el, patch, show } from "./dom.js";
import { classKey, dashKey } from "./marks.js";

export class Footer {
  legend = el("div", { class: "legend" });
  notes = el("div", { class: "notes", role: "status" });
  node = el("footer", {}, this.legend, this.notes);

  showLegend({ legend, classes }, withClasses) {
    const entries = legend.map(({ text, dash }) => el("span", {}, dash && dashKey(dash), text));
    patch(this.legend, [...(withClasses ? classes.map(classKey) : []), ...entries]);
  }

  showNotes(problems, caption, notes) {
    const lines = [[problems, "problem"], [[caption], "caption"], [notes, "note"]];
    show(this.notes, lines, () => lines.flatMap(([texts, kind]) => texts.map((text) => text && el("span", { class: kind }, `${text} `))));
  }
}
