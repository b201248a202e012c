// Text with formulas in it, as nodes. Temml 0.14.0 typesets them, and is fetched when first needed.

import { el, sheet } from "../live/dom.js";

export const mathsStyle = await sheet(new URL("./vendor/Temml-Local.css", import.meta.url));
const LIBRARY = new URL("./vendor/temml.min.js", import.meta.url);
// Without `trust`, Temml refuses the commands that would add links, images or styles.
const LIMITS = { throwOnError: true, trust: false, maxSize: [10, 100], maxExpand: 200 };

let loading;
export function loadMaths() {
  loading ??= new Promise((resolve, reject) => {
    document.head.append(el("script", { src: LIBRARY, onload: resolve, onerror: reject }));
  }).catch(() => { loading = null; });
  return loading;
}

// `parts` are as Python's `text_parts` cuts them. `plain` turns the words between into nodes.
export const rich = (parts, plain = (text) => text) => parts.flatMap((part) => (part.tex ? formula(part) : plain(part.text)));

// A formula stays as it was typed until the library has come, and if it cannot be read.
function formula({ text, tex, style }) {
  const node = el("span", { class: "maths" }, text);
  const typeset = () => {
    try {
      window.temml.render(tex, node, { ...LIMITS, displayMode: style === "display" });
    } catch (error) {
      Object.assign(node, { textContent: text, title: error.message });
    }
  };
  if (window.temml) typeset();
  else loadMaths().then(typeset);
  return node;
}
