// The site's three pages. They share one document, so that Python starts only once.

import { tabHost } from "../hosts/tab.js";
import { Address } from "../live/address.js";
import { el } from "../live/dom.js";
import { View } from "../live/view.js";
import { answerAhead } from "./ahead.js";
import { Engine } from "./engine.js";

const site = JSON.parse(document.getElementById("site").textContent);
const root = new URL(site.root, location.href);
const address = (path) => new URL(path, root).href;
const links = [...document.querySelectorAll("nav a")];
const main = document.querySelector("main"), loading = document.getElementById("loading");
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

let engine, shown;

function startEngine() {
  const [words, bar] = loading.children;
  const files = { python: address(site.python), app: address(site.app), cache: `stableqda ${root}` };
  loading.hidden = false;
  return new Engine(files, {
    onProgress(loaded) {
      const total = site.download;
      bar.value = (0.9 * loaded) / total;
      words.textContent = loaded < total ? `Loading Python: ${megabytes(loaded)} of ${megabytes(total)} MB` : "Starting Python";
    },
    onRunning() {
      loading.hidden = true;
      shown.redraw?.(); // in place of what was computed ahead
      // Only now, so that it finds the large files kept already and fetches none of them twice.
      navigator.serviceWorker?.register(address("offline.js")).catch(() => {});
    },
    onFailure(reason) {
      loading.role = "alert";
      loading.replaceChildren(el("span", { title: reason }, "Python could not be loaded. Check the connection."), el("button", { onclick: () => location.reload() }, "Try again"));
    },
  });
}

function hostOf(view, signal) {
  engine ??= startEngine();
  return {
    ...tabHost(signal),
    ask: (request) => engine.ask(view, request),
    published: site.published,
    opensTables: false,
    embedUrl: (query) => address(`./?${query}&embed=true`),
    lessonsUrl: (query) => address(`lessons/?${query}`),
    openPlayground: ({ link }) => go(address(`./?${link}`)),
  };
}

function mount(Kind, host, data, signal) {
  const holder = el("div");
  main.replaceChildren(holder);
  const view = new Kind(holder.attachShadow({ mode: "open" }), host);
  shown.redraw = () => view.show(data);
  shown.redraw();
  signal.addEventListener("abort", () => view.close());
}

const PAGES = {
  playground(signal) {
    const host = hostOf("playground", signal);
    const drawnAhead = !engine.running && ["", site.firstFrame.link].includes(new Address(host).link);
    // Another scenario has neither a picture nor its controls' values until Python has answered.
    main.classList.toggle("blank", !drawnAhead);
    const ask = (request) => host.ask(request).finally(() => main.classList.remove("blank"));
    mount(View, { ...host, ask, firstFrame: drawnAhead ? site.firstFrame : null }, site.playground, signal);
  },
  async lessons(signal) {
    const host = hostOf("lessons", signal);
    const ask = async (request) => (!engine.running && (await answerAhead(request, site.published))) || host.ask(request);
    const { LessonView } = await import("../lessons/lesson.js");
    if (!signal.aborted) mount(LessonView, { ...host, ask }, {}, signal);
  },
  async glossary(signal) {
    const { definitions } = await import("../glossary/glossary.js");
    if (!signal.aborted) main.replaceChildren(el("article", {}, el("h1", {}, "Glossary"), el("dl", {}, definitions())));
  },
};

function showPage() {
  const path = location.pathname.replace(/index\.html$/, "").replace(/\/?$/, "/");
  const link = links.find(({ pathname }) => pathname === path) ?? links[0];
  if (link === shown?.link) return;
  shown?.stop.abort();
  shown = { link, stop: new AbortController() };
  for (const each of links) each.ariaCurrent = each === link ? "page" : null;
  document.title = `${link.textContent} · stableqda`;
  main.replaceChildren();
  main.className = "";
  PAGES[link.dataset.page](shown.stop.signal);
}

// A page's link then leads back to the scenario or step that it was left on.
function go(url) {
  shown.link.search = location.search;
  history.pushState(null, "", url);
  showPage();
  scrollTo(0, 0);
}

for (const link of links) {
  link.href = address(link.dataset.path);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link !== shown.link) go(link.href);
  });
}
addEventListener("popstate", showPage);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => shown.redraw?.());
showPage();
import("../glossary/glossary.js").then(({ underlineTerms }) => underlineTerms());
