// The one-dimensional picture along a line that was drawn across a panel.

import { ChartView } from "./chart.js";
import { Controls } from "./controls.js";
import { button, el, setText } from "./dom.js";

export class Section {
  hint = el("p", { class: "hint" });

  constructor(view) {
    const close = () => {
      if (view.frame.section) view.change({ do: "unline" });
      if (view.tool === "line") view.use("probe");
    };
    this.view = view;
    this.chart = new ChartView({ onResize: () => view.channel.refresh() });
    this.controls = new Controls({ controls: view.layout.lineControls }, view);
    const side = el("div", { class: "beside" }, button("×", close, { "aria-label": "Remove the line" }), this.controls.node);
    this.node = el("div", { class: "section", hidden: "" }, side, this.chart.node, this.hint);
  }

  size() {
    return this.node.hidden ? null : this.chart.ask();
  }

  // It takes its room as soon as the tool is chosen, so that no panel moves under the pointer.
  show(frame) {
    const { section } = frame, { view } = this, hidden = !section && view.tool !== "line";
    if (hidden && this.node.hidden) return;
    this.node.hidden = hidden;
    this.chart.show(section?.chart);
    this.controls.update(frame, view.channel.idle);
    const missing = section ? "This model could not be fitted. Choose another." : "Drag across a panel to see each class’s prior × density along that line.";
    setText(this.hint, section?.chart ? "" : missing);
  }

  close() {
    this.chart.close();
  }
}
