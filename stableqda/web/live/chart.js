// Shows a chart that Python has drawn, and reports its size and the drags of its handles.

import { el, setText } from "./dom.js";

const GRIP_REACH = 24; // pixels

export class ChartView {
  handles = [];

  // `onSet(control, value)` follows a drag. After `onResize()`, Python should draw it again.
  constructor({ onSet, onResize }) {
    this.title = el("h3");
    this.paper = el("div", { class: "paper", role: "img" });
    this.node = el("div", { class: "chart" }, this.title, this.paper);
    this.sizes = new ResizeObserver(() => this.chart && String(this.size) !== this.asked && onResize());
    this.sizes.observe(this.paper);
    this.listen(onSet);
  }

  // [width, height, font size]. With `--grows: 1` in its style, Python chooses the height.
  get size() {
    const style = getComputedStyle(this.paper), { clientWidth, clientHeight } = this.paper;
    return [clientWidth, style.getPropertyValue("--grows") ? null : clientHeight, parseFloat(style.fontSize) || 13];
  }

  // The size to send with a request.
  ask() {
    const { size } = this;
    this.asked = String(size);
    return size;
  }

  show(chart) {
    if (chart?.svg === this.chart?.svg) return;
    this.chart = chart;
    this.handles = chart?.handles ?? [];
    this.paper.ariaLabel = chart?.title ?? "";
    setText(this.title, this.paper.ariaLabel);
    // Python has escaped every word in it.
    this.paper.innerHTML = chart?.svg ?? "";
    this.paper.firstChild?.setAttribute("style", "display: block; width: 100%; height: auto; pointer-events: none");
    this.paper.toggleAttribute("data-drawn", !!chart);
  }

  listen(onSet) {
    const { paper } = this;
    let held = null;
    const position = ({ clientX, clientY }) => {
      const { left, top, width } = paper.getBoundingClientRect(), zoom = (this.chart?.width ?? width) / width;
      return [(clientX - left) * zoom, (clientY - top) * zoom];
    };
    const drag = (event) => {
      const at = position(event), gaps = held.x.map((x, i) => gap(at, x, held.y?.[i]));
      onSet(held.control, held.values[gaps.indexOf(Math.min(...gaps))]);
    };
    // A mouse takes a handle from anywhere in its plot. A finger elsewhere scrolls the page.
    const grabbed = (event) => {
      const at = position(event), [x, y] = at, reach = (handle) => gap(at, handle.grip[0], handle.y ? handle.grip[1] : undefined);
      const [nearest] = this.handles
        .filter(({ box: [left, top, right, bottom] }) => left - 8 <= x && x <= right + 8 && top - 8 <= y && y <= bottom + 8)
        .sort((a, b) => reach(a) - reach(b));
      return nearest && (event.pointerType !== "touch" || gap(at, ...nearest.grip) < GRIP_REACH) ? nearest : null;
    };
    paper.addEventListener("touchstart", (event) => held && event.preventDefault(), { passive: false });
    paper.onpointerdown = (event) => {
      held = event.button ? null : grabbed(event);
      if (!held) return;
      paper.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") drag(event);
    };
    paper.onpointermove = (event) => {
      if (held) drag(event);
      else paper.style.cursor = grabbed(event) ? "grab" : "";
    };
    paper.onpointerup = paper.onpointercancel = () => { held = null; };
  }

  close() {
    this.sizes.disconnect();
  }
}

const gap = ([u, v], x, y = v) => Math.hypot(u - x, v - y);
