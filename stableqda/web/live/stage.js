// The panels and their cards: laid out, measured and painted.

import { captionParts, cardParts } from "./cards.js";
import { el, patch, show } from "./dom.js";
import { Painter } from "./draw.js";
import { listenToKeys, keyHelp } from "./keys.js";
import { listenToPointer } from "./pointer.js";

const NARROW = 860; // pixels, as in the style sheet

export class Stage {
  node = el("div", { class: "stage" });
  canvases = [];
  size = null; // of one panel; null has it measured again
  aspect = 1.25;
  painter = new Painter();
  sizes = new ResizeObserver(() => this.measure());

  constructor(view) {
    this.view = view;
  }

  show(frame) {
    const { view, node } = this;
    this.narrow ??= this.isNarrow();
    show(node, [frame.panels.map((panel) => panel.models), view.layout.editable, this.narrow], () => this.arrange(frame));
    // Cards that may outgrow a panel make the page longer, rather than lose their last classes.
    node.classList.toggle("roomy", !view.layout.generated || frame.classes.length > 3);
    node.classList.toggle("named", frame.classes.some(({ name }) => name.length > 2));
    this.size ??= { width: this.canvases[0].clientWidth, height: this.canvases[0].clientHeight };
    this.paint();
    const close = () => view.change({ do: "unprobe" });
    for (const [i, card] of frame.cards.entries()) patch(this.cards[i], cardParts(card, frame, close));
    for (const [i, caption] of this.captions.entries()) patch(caption, captionParts(frame.cards[i]));
  }

  // A lesson keeps its own arrangement, with its controls right under its panels.
  isNarrow() {
    return this.node.parentNode === this.view.root && this.view.root.clientWidth <= NARROW;
  }

  arrange({ panels, cards, values }) {
    const { view, node } = this, help = keyHelp(view.layout.editable);
    const names = (models) => cards.filter(({ key }) => models.includes(key)).map(({ name }) => name).join(", ");
    this.cards = cards.map(({ key }) => el("section", { class: "card", "data-model": key }));
    this.canvases = panels.map(({ models }) => {
      const canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": `Decision regions of ${names(models)}. ${help}` });
      listenToPointer(canvas, view, models.at(-1));
      listenToKeys(canvas, view, models.at(-1));
      return canvas;
    });
    const plots = this.canvases.map((canvas) => el("div", { class: "plot" }, canvas, el("p", { class: "key-help" }, help)));
    this.size = null;
    this.sizes.disconnect();
    this.sizes.observe(plots[0]);
    node.dataset.count = cards.length;
    node.dataset.layout = cards.length > 1 ? values.layout : "panels";
    node.classList.toggle("narrow", this.narrow);
    // On a phone the panels stay pinned, each with its score, while the controls scroll under them.
    this.captions = this.narrow && panels.length === cards.length ? plots.map(() => el("p", { class: "caption" })) : [];
    const pinned = () => el("div", { class: "pinned" }, plots.map((plot, i) => el("div", {}, this.captions[i], plot)));
    if (this.narrow || panels.length < cards.length) return [this.narrow ? pinned() : plots[0], el("div", { class: "cards" }, this.cards)];
    return plots.map((plot, i) => el("div", { class: "panel" }, plot, this.cards[i]));
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.canvases[0];
    if (!this.view.frame) return;
    if (this.narrow !== this.isNarrow()) {
      this.narrow = null;
      // Not inside the observer's own call, which would see the new panels as a loop.
      requestAnimationFrame(() => this.view.frame && this.show(this.view.frame));
      return;
    }
    if (!width || !height) return;
    this.size = { width, height };
    this.paint();
    if (Math.abs(width / height / this.aspect - 1) < 0.01) return;
    this.aspect = width / height;
    this.view.channel.refresh();
  }

  paint() {
    const { theme, weight, frame, lettered, selected, cluster } = this.view;
    this.painter.paint(this.canvases, frame, { ...theme, ...this.size, weight }, lettered ? { k: selected, cluster } : null);
  }

  close() {
    this.sizes.disconnect();
  }
}
