// The lessons' dialogs, and the fields that they are made of.

import { button, el, setText, sheet } from "../live/dom.js";

const style = await sheet(new URL("./dialog.css", import.meta.url));

export class Dialog {
  body = el("div", { class: "body" });
  // Outside the part that scrolls, so that a message is always in sight.
  alert = el("p", { role: "alert" });
  foot = el("div", { class: "foot" });

  // `root` is a view's root, whose colours and controls' looks it takes.
  constructor(root, title) {
    const { adoptedStyleSheets } = root.getRootNode();
    if (!adoptedStyleSheets.includes(style)) adoptedStyleSheets.push(style);
    const head = el("header", {}, el("h2", {}, title), button("Close", () => this.close()));
    this.node = el("dialog", { class: "lesson-dialog", "aria-label": title, onclose: () => this.node.remove() }, head, this.alert, this.body, this.foot);
    root.append(this.node);
    this.node.showModal();
  }

  close() {
    this.node.close();
  }

  say(problem) {
    setText(this.alert, problem);
  }

  // A listener that does `work` and shows its failure. A double click, or one during it, is one.
  action(work) {
    let busy = false;
    return async (event) => {
      if (busy || event?.detail > 1) return;
      busy = true;
      this.say("");
      try {
        await work(event);
      } catch (error) {
        this.say(error.message);
      }
      busy = false;
    };
  }
}

let fields = 0;

export function labelled(text, input, hint) {
  input.id = `lesson-field-${fields++}`;
  return el("div", { class: "labelled" }, el("label", { for: input.id }, text), input, hint && el("small", {}, hint));
}

// `options` are [value, text] pairs.
export function menu(options, chosen, attributes = {}) {
  return el("select", attributes, options.map(([value, text]) => el("option", { value, selected: value === chosen && "" }, text)));
}

// Looks like a button. The same file can be chosen again after it has been mended.
export function filePicker(text, onFiles, attributes = {}) {
  const onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) onFiles(files);
  };
  const input = el("input", { type: "file", onchange, ...attributes });
  return el("label", { class: "file-picker" }, text, input);
}
