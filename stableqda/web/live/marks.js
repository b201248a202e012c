// Markers and line styles, for the canvas and for the keys beside it.
// A marker is an SVG path around the origin, and a dash a list of lengths in line widths.

import { el } from "./dom.js";

function icon(className, viewBox, attributes) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("class", className);
  for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
  svg.append(path);
  return svg;
}

export const markerKey = ({ marker, colour }) => icon("marker", "-1.4 -1.4 2.8 2.8", { d: marker, fill: colour });
export const dashKey = (dash) => icon("dash", "0 -2 17 4", { d: "M.5 0H16.5", "stroke-dasharray": dash.join(" ") });
export const classKey = (style) => el("span", { class: "class-key", title: style.fullName }, markerKey(style), el("span", {}, style.name));

// A small picture to stamp thousands of times, as pixels: canvas calls would take ten times longer.
export function sprite(radius, paint) {
  const half = Math.ceil(1.5 * radius);
  const pen = el("canvas", { width: 2 * half, height: 2 * half }).getContext("2d", { willReadFrequently: true });
  pen.setTransform(radius, 0, 0, radius, half, half);
  paint(pen);
  return pen.getImageData(0, 0, 2 * half, 2 * half);
}

// Lay a sprite over an ImageData, centred on a pixel.
export function stamp({ data, width, height }, { data: ink, width: side }, x, y) {
  const left = Math.round(x) - side / 2, top = Math.round(y) - side / 2;
  for (let row = Math.max(0, -top); row < Math.min(side, height - top); row++) {
    for (let column = Math.max(0, -left); column < Math.min(side, width - left); column++) {
      const from = 4 * (row * side + column), over = ink[from + 3];
      if (!over) continue;
      const to = 4 * ((top + row) * width + left + column), under = data[to + 3] * (1 - over / 255);
      const share = over / (over + under);
      for (let c = 0; c < 3; c++) data[to + c] += share * (ink[from + c] - data[to + c]);
      data[to + 3] = over + under;
    }
  }
}
