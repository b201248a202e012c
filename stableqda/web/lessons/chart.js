// The chart beside the panels. Python sends the figure; this adds the theme and the size.

import { el, setText } from "../live/dom.js";

const FETCH_AHEAD_AFTER = 1500;
let library;
const plotly = () => (library ??= new Promise((resolve, reject) => {
  const failed = (error) => { library = null; reject(error); };
  document.head.append(el("script", { src: new URL("../plotly.min.js", import.meta.url), onload: () => resolve(window.Plotly), onerror: failed }));
}));

export class Chart {
  constructor() {
    this.title = el("h3");
    this.paper = el("div", { class: "paper", role: "img" });
    this.node = el("div", { class: "chart" }, this.title, this.paper);
    new ResizeObserver(() => this.draw()).observe(this.paper);
    setTimeout(plotly, FETCH_AHEAD_AFTER);
  }

  show(figure, theme) {
    Object.assign(this, { figure, theme });
    this.draw();
  }

  async draw() {
    this.paper.style.visibility = this.figure ? "" : "hidden";
    if (!this.figure) return;
    const Plotly = await plotly(), { figure, theme, paper } = this;
    const { clientWidth: width, clientHeight: height } = paper, signature = JSON.stringify([figure, theme, width, height]);
    if (!figure || !width || signature === this.drawn) return;
    this.drawn = signature;
    delete paper.dataset.drawn;
    setText(this.title, (paper.ariaLabel = figure.title));
    const axis = { automargin: true, zeroline: false, gridcolor: "rgba(128,128,128,0.2)", title: { standoff: 6 } };
    const template = { layout: {
      font: { color: theme.ink, family: theme.font, size: parseFloat(getComputedStyle(paper).fontSize) },
      colorway: [theme.ink], paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", xaxis: axis, yaxis: axis,
      legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom" }, margin: { l: 8, r: 8, t: 8, b: 8 }, bargap: 0.08,
    } };
    const { data, layout } = structuredClone(figure);
    await Plotly.react(paper, data, { ...layout, width, height, template }, { staticPlot: true });
    paper.dataset.drawn = "";
  }
}
