// Paints a frame. Python sends every shape in the unit square, with y pointing up.

import { el, unpack, unpackCurve } from "./dom.js";
import { sprite, stamp } from "./marks.js";

const REGION_TINT = 0.16;
const RING = "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z";
const within = (value, inset, size) => Math.min(Math.max(value, inset), size - inset);

export class Painter {
  layers = { under: el("canvas"), over: el("canvas") };

  // `look` holds the theme's ink and paper, a font, and a weight that presentations raise.
  // `selected` is the cluster whose handles are drawn, or null for no letters either.
  paint(canvases, frame, look, selected) {
    Object.assign(this, { frame, look, px: devicePixelRatio * look.weight });
    this.width = Math.round(look.width * devicePixelRatio);
    this.height = Math.round(look.height * devicePixelRatio);
    if (!this.width || !this.height) return;
    this.points = unpackCurve(frame.points);
    // What is the same in every panel is drawn once.
    const under = this.penFor(this.layers.under), over = this.penFor(this.layers.over);
    this.paintPoints(under);
    this.paintAxes(under);
    for (const line of frame.lines) this.stroke(under, line);
    if (selected !== null) this.paintHandles(over, selected);
    if (frame.section) this.paintSection(over);
    if (frame.probe) this.paintProbe(over);
    frame.panels.forEach((panel, i) => {
      const pen = this.penFor(canvases[i]);
      this.paintBackground(pen, panel);
      pen.drawImage(under.canvas, 0, 0);
      if (panel.errors) this.paintErrors(pen, unpack(panel.errors, Uint16Array));
      for (const line of panel.lines) this.stroke(pen, line);
      for (const label of panel.lines.length ? panel.labels : []) this.paintLabel(pen, label);
      pen.drawImage(over.canvas, 0, 0);
    });
  }

  penFor(canvas) {
    if (canvas.width !== this.width || canvas.height !== this.height) {
      Object.assign(canvas, { width: this.width, height: this.height });
    }
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.reset();
    pen.lineJoin = pen.lineCap = "round";
    return pen;
  }

  // Marks on the frame's edge are drawn just inside it.
  place(u, v, margin = 3) {
    const inset = margin * this.px;
    return [within(u * this.width, inset, this.width), within((1 - v) * this.height, inset, this.height)];
  }

  path(packed) {
    const xy = unpackCurve(packed), path = new Path2D();
    for (let i = 0, down = false; i < xy.length; i += 2) {
      const drawn = !Number.isNaN(xy[i]);
      const x = xy[i] * this.width, y = (1 - xy[i + 1]) * this.height;
      if (drawn && down) path.lineTo(x, y);
      else if (drawn) path.moveTo(x, y);
      down = drawn;
    }
    return path;
  }

  paintBackground(pen, { regions, shading, hatched }) {
    const { width, height, frame, look } = this;
    const tint = (k) => `color-mix(in srgb, ${frame.classes[k].colour} ${100 * REGION_TINT * (look.dark ? 1.5 : 1)}%, ${look.paper})`;
    pen.fillStyle = regions ? tint(frame.classes.length - 1) : look.paper;
    pen.fillRect(0, 0, width, height);
    for (const [k, polygons] of regions ?? []) {
      pen.fillStyle = tint(k);
      pen.fill(this.path(polygons), "evenodd");
    }
    if (shading) {
      const rgba = unpack(shading, Uint8ClampedArray), side = Math.sqrt(rgba.length / 4);
      const image = el("canvas", { width: side, height: side });
      image.getContext("2d").putImageData(new ImageData(rgba, side), 0, 0);
      const over = frame.overhang + 0.5 / side;
      pen.drawImage(image, -over * width, -over * height, (1 + 2 * over) * width, (1 + 2 * over) * height);
    }
    if (hatched) {
      pen.save();
      pen.clip(this.path(hatched), "evenodd");
      for (let x = -height; x < width; x += 6 * this.px) {
        pen.moveTo(x, height);
        pen.lineTo(x + height, 0);
      }
      Object.assign(pen, { strokeStyle: look.ink, globalAlpha: 0.4, lineWidth: this.px });
      pen.stroke();
      pen.restore();
    }
  }

  paintPoints(pen) {
    const { frame, px, look } = this, image = pen.createImageData(this.width, this.height);
    const codes = unpack(frame.codes, Uint16Array), outside = unpack(frame.outside, Uint8Array);
    const room = Math.min(Math.max(Math.sqrt(look.height / 280), 0.7), 1.3);
    const radius = px * room * Math.min(Math.max(70 / Math.sqrt(codes.length), 1.5), 4);
    const { solid, hollow, added, ring } = this.spritesOf(Math.round(8 * radius) / 8);
    const put = (i, mark) => stamp(image, mark, ...this.place(this.points[2 * i], this.points[2 * i + 1]));
    const drawn = codes.length - frame.added;
    // A stride through the rows keeps any one class from lying on top of the others.
    for (let start = 0; start < 16; start++) {
      for (let i = start; i < drawn; i += 16) put(i, (outside[i] ? hollow : solid)[codes[i]]);
    }
    for (let i = drawn; i < codes.length; i++) put(i, added[codes[i]]);
    for (const i of unpack(frame.tails, Uint16Array)) put(i, ring);
    pen.putImageData(image, 0, 0);
  }

  paintErrors(pen, rows) {
    const image = pen.getImageData(0, 0, this.width, this.height);
    for (const i of rows) stamp(image, this.sprites.cross, ...this.place(this.points[2 * i], this.points[2 * i + 1]));
    pen.putImageData(image, 0, 0);
  }

  spritesOf(radius) {
    const { px, look: { ink }, frame: { classes } } = this, key = JSON.stringify([radius, px, ink, classes]);
    if (this.sprites?.key === key) return this.sprites;
    const outline = (pen, shape, strokeStyle, lineWidth) => Object.assign(pen, { strokeStyle, lineWidth }).stroke(shape);
    const inked = (size, shape) => sprite(size, (pen) => outline(pen, new Path2D(shape), ink, (1.1 * px) / size));
    const markers = (size, paint) => classes.map(({ marker, colour }) => sprite(size, (pen) => {
      pen.fillStyle = colour;
      paint(pen, new Path2D(marker), colour);
    }));
    this.sprites = {
      key,
      solid: markers(radius, (pen, shape) => Object.assign(pen, { globalAlpha: 0.78 }).fill(shape)),
      hollow: markers(Math.max(radius, 2.6 * px), (pen, shape, colour) => outline(pen, shape, colour, 0.4)),
      added: markers(radius + 2.5 * px, (pen, shape) => { pen.fill(shape); outline(pen, shape, ink, 0.3); }),
      ring: inked(radius + 2 * px, RING),
      cross: inked(2.3 * px, "M-1-1L1 1M-1 1L1-1"),
    };
    return this.sprites;
  }

  paintAxes(pen) {
    const { width, height, px, look } = this, [across, up] = this.frame.ticks;
    Object.assign(pen, { font: `${10.5 * px}px ${look.font}`, fillStyle: look.ink, globalAlpha: 0.8 });
    const label = (text, x, y, textAlign, textBaseline) => {
      Object.assign(pen, { textAlign, textBaseline, strokeStyle: look.paper, lineWidth: 2.5 * px });
      for (const pass of ["strokeText", "fillText"]) pen[pass](text.replace(/^-/, "−"), x, y, width / 2);
    };
    for (const [u, text] of across) {
      pen.fillRect(u * width, height - 4 * px, px, 4 * px);
      if (u > 0.08) label(text, u * width, height - 6 * px, "center", "bottom");
    }
    for (const [v, text] of up) {
      pen.fillRect(0, (1 - v) * height, 4 * px, px);
      if (v > 0.08) label(text, 7 * px, (1 - v) * height, "left", "middle");
    }
    const [xName, yName] = this.frame.columns;
    if (xName === undefined) return;
    Object.assign(pen, { font: `600 ${12 * px}px ${look.font}`, globalAlpha: 0.9 });
    label(`${xName} →`, width - 8 * px, height - 20 * px, "right", "bottom");
    label(`↑ ${yName}`, 34 * px, 7 * px, "left", "top");
  }

  stroke(pen, { points, k, dash, width, opacity }) {
    pen.save();
    const path = this.path(points);
    // A rim of paper keeps a class's curve visible over its own points.
    if (k !== null && !dash.length) Object.assign(pen, { lineWidth: (width + 1.4) * this.px, strokeStyle: this.look.paper, globalAlpha: 0.7 }).stroke(path);
    pen.lineWidth = width * this.px;
    pen.strokeStyle = k === null ? this.look.ink : this.frame.classes[k].colour;
    pen.globalAlpha = opacity;
    pen.setLineDash(dash.map((length) => length * pen.lineWidth));
    pen.stroke(path);
    pen.restore();
  }

  paintLabel(pen, { text, at }) {
    const { px, look } = this;
    Object.assign(pen, { font: `600 ${12 * px}px ${look.font}`, textAlign: "center", textBaseline: "middle" });
    const half = pen.measureText(text).width / 2 + 4 * px, [across, y] = this.place(...at, 9);
    const x = within(across, half, this.width);
    Object.assign(pen, { fillStyle: look.paper, globalAlpha: 0.88 }).fillRect(x - half, y - 8 * px, 2 * half, 16 * px);
    Object.assign(pen, { fillStyle: look.ink, globalAlpha: 1 }).fillText(text, x, y + 0.5 * px);
  }

  // A handle: a disc of paper, with a letter on it if it is large.
  disc(pen, spot, strokeStyle, letter) {
    const { px, look } = this, [x, y] = this.place(...spot);
    pen.beginPath();
    pen.arc(x, y, (letter ? 8 : 3.5) * px, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: look.paper, strokeStyle, lineWidth: 1.8 * px });
    pen.fill();
    pen.stroke();
    Object.assign(pen, { font: `700 ${11 * px}px ${look.font}`, textAlign: "center", textBaseline: "middle", fillStyle: look.ink });
    if (letter) pen.fillText(letter, x, y + 0.5 * px);
  }

  paintHandles(pen, selected) {
    const { handles, classes } = this.frame;
    const { ring, spots, k } = handles.find(({ k, cluster }) => k === selected.k && cluster === selected.cluster) ?? handles[0];
    this.stroke(pen, { points: ring, k, dash: [], width: 1.3, opacity: 1 });
    for (const spot of spots.slice(1)) this.disc(pen, spot, classes[k].colour);
    for (const { spots: [centre], k } of handles) this.disc(pen, centre, classes[k].colour, classes[k].name);
  }

  paintSection(pen) {
    const { path, ends, letters } = this.frame.section;
    this.stroke(pen, { points: path, k: null, dash: [], width: 1.2, opacity: 0.8 });
    for (const [i, end] of ends.entries()) this.disc(pen, end, this.look.ink, letters[i]);
  }

  paintProbe(pen) {
    const [x, y] = this.place(...this.frame.probe.at), arm = 10 * this.px;
    const cross = new Path2D(`M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}`);
    cross.moveTo(x + arm / 2, y);
    cross.arc(x, y, arm / 2, 0, 2 * Math.PI);
    for (const [strokeStyle, width] of [[this.look.paper, 4.5], [this.look.ink, 1.8]]) {
      Object.assign(pen, { strokeStyle, lineWidth: width * this.px }).stroke(cross);
    }
  }
}
