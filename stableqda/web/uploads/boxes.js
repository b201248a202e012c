// The boxes through which files come and go.

import { el } from "../live/dom.js";
import { address, GONE, greet, headers, insist, keep, post, refresh } from "./tab.js";

const STYLE = new URL("uploads.css", import.meta.url);
const AWAY = "The server cannot be reached. Try again when it is back.";

function send(file, slot, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // `fetch` reports no progress
    request.open("POST", address(`file/${slot}`, file.name));
    for (const [name, value] of Object.entries(headers())) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => resolve({ status: request.status, text: request.responseText });
    request.send(file);
  });
}

function say(note, text, trouble = false) {
  note.textContent = text;
  note.classList.toggle("trouble", trouble);
}

function uploadBox({ slot, label, hint, limit }) {
  const note = el("small", { role: "status" }, hint);
  async function take(file) {
    if (!file) return;
    if (file.size > limit) {
      return say(note, `That file is past the limit of ${limit / 2 ** 20} MB. Save a sample of its rows.`, true);
    }
    const progress = (share) => say(note, share < 1 ? `Sending: ${Math.floor(100 * share)}%` : "Reading the file…");
    const { status, text } = await insist(() => send(file, slot, progress));
    input.value = "";
    if (status !== 204) return say(note, status === 413 && !text.startsWith("<") ? text : AWAY, true);
    say(note, hint);
    refresh();
  }
  const input = el("input", { type: "file", "aria-label": label, onchange: () => take(input.files[0]) });
  const ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };
  const ondragover = (event) => event.preventDefault();
  return el("label", { class: "upload", ondrop, ondragover }, input, el("span", { class: "button" }, label), note);
}

function downloadButton({ label, name }) {
  const note = el("small", { role: "status" });
  async function onclick() {
    button.disabled = true;
    say(note, "");
    try {
      const response = await insist(() => post("download", name));
      if (response.ok) save(await response.blob(), name);
      else say(note, response.status === GONE ? "This is no longer on the server." : await response.text(), true);
    } catch {
      say(note, AWAY, true);
    }
    button.disabled = false;
  }
  const button = el("button", { class: "button download", type: "button", onclick }, label);
  return el("div", {}, button, note);
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const drawn = new WeakMap();

export default function (component) {
  const { data, parentElement } = component;
  if (data.kind === "tab") return void greet(component);
  if (data.kind === "held") return keep({ held: data.held, plotted: data.plotted });
  if (drawn.get(parentElement)?.signature === JSON.stringify(data)) return;
  drawn.get(parentElement)?.box.remove();
  const box = el("div", {}, el("link", { rel: "stylesheet", href: STYLE }));
  box.append(data.kind === "upload" ? uploadBox(data) : downloadButton(data));
  parentElement.append(box);
  drawn.set(parentElement, { box, signature: JSON.stringify(data) });
}
