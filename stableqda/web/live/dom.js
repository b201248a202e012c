// Small DOM helpers. Text only ever goes in as text nodes, so users' labels stay text.

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const button = (text, onclick, attributes = {}) => el("button", { onclick, ...attributes }, text);

export const sheet = async (url) => new CSSStyleSheet().replace(await (await fetch(url)).text());

export function setText(node, text) {
  if (node.textContent !== text) patch(node, [new Text(text)]);
}

// Replace a node's children only when the data behind them has changed.
const shown = new WeakMap();
export function show(node, data, build) {
  const signature = JSON.stringify(data);
  if (shown.get(node) === signature) return;
  shown.set(node, signature);
  node.replaceChildren(...[build()].flat().filter(Boolean));
}

// Make a node's children look like these, keeping what is there: far less to lay out again.
export function patch(node, children) {
  const wanted = children.filter(Boolean);
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
  wanted.forEach((child, i) => {
    const old = node.childNodes[i];
    if (!old) node.append(child);
    else if (old.nodeName !== child.nodeName || old.attributes?.length !== child.attributes?.length) old.replaceWith(child);
    else if (!old.isEqualNode(child)) patchOne(old, child);
  });
}

function patchOne(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) return old.replaceData(0, old.length, fresh.data);
  if ([...fresh.attributes].some(({ name }) => !old.hasAttribute(name))) return old.replaceWith(fresh);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patch(old, [...fresh.childNodes]);
}

export function unpack(text, Type) {
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  return new Type(bytes.buffer);
}

const STEPS_PER_SIDE = 8192, PEN_UP = -32768;

// x, y, x, y, ... in the unit square, with NaN where the pen is lifted. `live/wire.py` packs them.
export function unpackCurve(text) {
  if (text[0] !== "s") return unpack(text.slice(1), Float32Array);
  const steps = unpack(text.slice(1), Int16Array), xy = new Float32Array(steps.length);
  for (let i = 0; i < xy.length; i++) xy[i] = steps[i] === PEN_UP ? Number.NaN : steps[i] / STEPS_PER_SIDE;
  return xy;
}
