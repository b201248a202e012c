// Saves what Python writes about the scenario on screen: its figure, its rows or its script.

import { button, el } from "./dom.js";

const PRINT_WIDTH = 3000; // pixels: ten inches at 300 dots to the inch
const DOWNLOADS = {
  svg: { label: "SVG", title: "Download the figure as SVG", of: "figure" },
  png: { label: "PNG", title: "Download the figure as a PNG of print size", of: "figure" },
  data: { label: "Data (CSV)", title: "Download the rows", of: "data" },
  script: { label: "Python script", title: "Download a script that prints these numbers", of: "script" },
};
const TYPES = { svg: "image/svg+xml", png: "image/png", csv: "text/csv", py: "text/x-python" };

export function save(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: TYPES[name.split(".").at(-1)] ?? "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function savePng(svgText, name) {
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText)}` });
  await image.decode();
  const canvas = el("canvas", { width: PRINT_WIDTH, height: Math.round((PRINT_WIDTH * image.naturalHeight) / image.naturalWidth) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  save(await new Promise((resolve) => canvas.toBlob(resolve)), name.replace(/(\.\w+)?$/, ".png"));
}

// One button for each of `kinds`, so that a download takes one click. `extra` joins the request.
export function downloadMenu(view, kinds, label = "Download", extra = {}) {
  async function download(kind, { detail: clicks }) {
    if (clicks > 1) return;
    try {
      const { name, text } = await view.channel.fetch({ export: DOWNLOADS[kind].of, ...extra });
      await (kind === "png" ? savePng : save)(text, name);
    } catch (error) {
      view.showNotes([`Nothing was downloaded. ${error.lost ? error.message : "The file could not be made."}`]);
    }
  }
  const buttons = kinds.map((kind) => button(DOWNLOADS[kind].label, (event) => download(kind, event), { title: DOWNLOADS[kind].title, "data-kind": kind }));
  return el("div", { class: "downloads", role: "group", "aria-label": label }, el("span", {}, label), buttons);
}
