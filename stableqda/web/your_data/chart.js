// A chart that Python draws at the size of its box, and again at each move of a grip.

import { ChartView } from "../live/chart.js";
import { el } from "../live/dom.js";
import { insist, post } from "../uploads/tab.js";

const STYLE = `
.chart h3 { margin: 0 0 0.3rem; min-height: 1.2rem; font-size: 0.9rem; font-weight: 600; }
.paper { font-size: 13px; user-select: none; }`;

class ServedChart {
  dragged = null;

  constructor(parent) {
    this.view = new ChartView({ onSet: (_, value) => this.drag(value), onResize: () => this.draw() });
    parent.append(el("style", {}, STYLE), this.view.node);
    const { paper } = this.view;
    for (const end of ["pointerup", "pointercancel"]) paper.addEventListener(end, () => this.drop());
    // A chart in a box that is still opening has no width to be drawn at yet.
    new ResizeObserver(() => this.view.chart || this.busy || this.draw()).observe(paper);
    paper.addEventListener("click", (event) => event.pointerType === "touch" && this.tap(event));
  }

  show(component) {
    const { data } = component, { style } = this.view.paper;
    const changed = data.version !== this.component?.data.version;
    this.component = component;
    style.height = data.height ? `${data.height}px` : "";
    style.minHeight = data.height ? "" : "12rem";
    style.setProperty("--grows", data.height ? "" : "1");
    if (changed || !this.view.chart) this.draw();
  }

  drag(value) {
    if (value === this.dragged) return;
    this.dragged = value;
    this.draw();
  }

  drop() {
    if (this.dragged !== null) this.component.setTriggerValue("chosen", { value: this.dragged });
    this.dragged = null;
  }

  // A finger that swipes scrolls the page, and one that taps does as a mouse's click does.
  tap({ clientX, clientY }) {
    const { left, top } = this.view.paper.getBoundingClientRect(), [x, y] = [clientX - left, clientY - top];
    const handle = this.view.handles.find(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
    if (!handle) return;
    const gaps = handle.x.map((across, i) => Math.hypot(across - x, (handle.y?.[i] ?? y) - y));
    this.dragged = handle.values[gaps.indexOf(Math.min(...gaps))];
    this.drop();
  }

  // One request is in flight, and the latest state wins.
  async draw() {
    this.wanted = true;
    if (this.busy) return;
    this.busy = true;
    while (this.wanted && this.view.paper.clientWidth) {
      this.wanted = false;
      const body = JSON.stringify({ size: this.view.ask(), dragged: this.dragged });
      const response = await insist(() => post("chart", this.component.data.name, body)).catch(() => null);
      if (response?.ok) this.view.show(await response.json());
    }
    this.busy = false;
  }
}

const charts = new WeakMap();

export default function (component) {
  const { parentElement } = component;
  if (!charts.has(parentElement)) charts.set(parentElement, new ServedChart(parentElement));
  charts.get(parentElement).show(component);
}
