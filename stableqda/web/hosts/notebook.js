// The live view as an anywidget. A notebook serves no files, so ours arrive as text in the model.

const REFERENCE = /(from |new URL\()"([\w./-]+\.(?:js|css|json))"(, import\.meta\.url)?/g;
const TYPES = { js: "text/javascript", css: "text/css", json: "application/json" };
// The views take their colours from the variables that Streamlit would set.
const THEME = {
  "--st-primary-color": "var(--jp-brand-color1, #4f46e5)",
  "--st-text-color": "var(--jp-ui-font-color1, #31333f)",
  "--st-background-color": "var(--jp-layout-color0, #fff)",
  "--st-secondary-background-color": "var(--jp-layout-color2, #f0f2f6)",
  "--st-red-text-color": "var(--jp-error-color1, #bd4043)",
  "--st-green-text-color": "var(--jp-success-color1, #158237)",
  "--st-font": "var(--jp-ui-font-family, system-ui, sans-serif)",
};
// The view is fitted to a narrow typeface, so the notebook's is scaled to the same width.
const STYLE = `
  * { font-size-adjust: ch-width 0.52 !important; }
  :host { background: var(--st-background-color); }
  .live.presenting { margin: 0.5rem 1rem; }`;

// Gives each file an address in the browser's memory, with its references pointed at the others.
function addresses(files) {
  const made = new Map();
  const addressOf = (name) => {
    if (!made.has(name)) {
      const beside = (path) => addressOf(new URL(path, `file:///${name}`).pathname.slice(1));
      const text = files[name].replace(REFERENCE, (_, opening, path) => `${opening}"${beside(path)}"`);
      made.set(name, URL.createObjectURL(new Blob([text], { type: TYPES[name.split(".").pop()] })));
    }
    return made.get(name);
  };
  return addressOf;
}

async function render({ model, el }) {
  const addressOf = addresses(model.get("_files"));
  const [{ View }, { Requests }] = await Promise.all(["live/view.js", "hosts/requests.js"].map((name) => import(addressOf(name))));
  const requests = new Requests(), holder = document.createElement("div");
  const host = {
    ask: (request) => requests.send((id) => model.send({ id, request })),
    // Python knows each frame's link already, and says when it wants another.
    readLink: () => "",
    writeLink() {},
    onLink() {},
    kept: () => null,
    keep() {},
    present: (on) => (on ? holder.requestFullscreen() : document.fullscreenElement === holder && document.exitFullscreen()),
    firstFrame: model.get("_first_frame"),
  };
  for (const [name, value] of Object.entries(THEME)) holder.style.setProperty(name, value);
  // Or JupyterLab would take the arrow keys and Ctrl+Z.
  holder.dataset.lmSuppressShortcuts = "true";
  el.append(holder);
  const view = new View(holder.attachShadow({ mode: "open" }), host);
  holder.shadowRoot.adoptedStyleSheets.push(await new CSSStyleSheet().replace(STYLE));
  holder.onfullscreenchange = () => document.fullscreenElement || view.present(false);
  const onMessage = ({ reply, open }) => (reply ? requests.receive(JSON.parse(reply)) : view.jump(open));
  model.on("msg:custom", onMessage);
  const show = () => view.show(model.get("_shown"));
  // The view reads its colours from the page, so it waits until it is on it.
  const placed = new ResizeObserver(() => {
    if (!holder.clientWidth) return;
    placed.disconnect();
    show();
  });
  placed.observe(holder);
  return () => {
    model.off("msg:custom", onMessage);
    placed.disconnect();
    view.close();
  };
}

export default { render };
