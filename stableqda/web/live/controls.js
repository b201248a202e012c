// Native inputs, built from Python's table of settings.

import { el, setText, show } from "./dom.js";
import { classKey } from "./marks.js";

let inputs = 0;

// Each builder returns the field's parts and a function that shows a value in them.
const BUILDERS = {
  Slider({ low, high, step, stops, unit, name }, id, set) {
    const range = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min: low, max: high, step };
    const input = el("input", { id, type: "range", ...range }), output = el("span", { class: "value", "aria-hidden": true });
    const words = (value) => {
      if (unit === "%") return name === "mass" && !value ? "off" : `${+(100 * value).toFixed(1)}%`;
      return (step < 1 ? value.toFixed(2) : value) + unit;
    };
    const describe = (value) => {
      setText(output, words(value));
      input.setAttribute("aria-valuetext", words(value));
    };
    input.oninput = () => {
      const value = stops.length ? stops[input.value] : +input.value;
      set(value);
      describe(value);
    };
    return [[output, input], (value) => {
      input.value = stops.length ? stops.findLastIndex((stop) => stop <= value) : value;
      describe(value);
    }];
  },
  Number({ low, high }, id, set) {
    const input = el("input", { id, type: "number", min: low, max: high, required: "" });
    input.onchange = () => input.reportValidity() && set(+input.value);
    return [[input], (value) => { input.value = value; }];
  },
  Choice({ options }, id, set) {
    const select = el("select", { id }, Object.entries(options).map(([value, text]) => el("option", { value }, text)));
    select.onchange = () => set(select.value);
    return [[select], (value) => { select.value = value; }];
  },
  Buttons: (control, id, set) => optionGroup("radio", control, id, ([value]) => set(value)),
  Several: (control, id, set) => optionGroup("checkbox", control, id, set),
  Switch(_, id, set) {
    const input = el("input", { id, type: "checkbox", onchange: () => set(input.checked) });
    return [[input], (value) => { input.checked = value; }];
  },
};

export function optionGroup(type, { label, options }, name, set) {
  const boxes = Object.keys(options).map((value) => el("input", { type, name, value }));
  const group = el(
    "div",
    { class: `options ${type}`, role: type === "radio" ? "radiogroup" : "group", "aria-label": label },
    boxes.map((box) => el("label", {}, box, el("span", {}, options[box.value]))),
  );
  group.onchange = () => set(boxes.filter((box) => box.checked).map((box) => box.value));
  return [[group], (value) => boxes.forEach((box) => { box.checked = [value].flat().includes(box.value); })];
}

// The controls of one view. `host` has the `selected` class, `select(k)` and `change(change)`.
export class Controls {
  fields = [];
  pickers = [];

  constructor(layout, host) {
    this.host = host;
    this.node = el("div", { class: "controls", role: "group", "aria-label": "Settings" });
    if (!layout.column) {
      this.node.append(...layout.controls.map((control) => this.field(control)));
      return;
    }
    for (const group of new Set(layout.controls.map((control) => control.group))) {
      const members = layout.controls.filter((control) => control.group === group);
      const fields = members.map((control) => this.field(control));
      const firstPerClass = members.findIndex((control) => control.per_class);
      if (firstPerClass >= 0) fields.splice(firstPerClass, 0, this.classPicker());
      const open = layout.openGroups.includes(group);
      this.node.append(el(open ? "section" : "details", {}, el(open ? "h3" : "summary", {}, group), fields));
    }
  }

  classPicker() {
    const picker = el("div", { class: "picker", role: "group", "aria-label": "Class to change" });
    this.pickers.push(picker);
    return picker;
  }

  field(control) {
    const id = `input-${inputs++}`, k = () => control.k ?? this.host.selected;
    const set = (value) => this.host.change({ do: "set", name: control.name, k: k(), value });
    const [parts, showValue] = BUILDERS[control.kind](control, id, set);
    const label = el("label", { for: id }), reason = el("small", { id: `${id}-why` });
    parts.at(-1).setAttribute("aria-describedby", reason.id);
    const classes = `field ${control.kind.toLowerCase()}${control.onStage ? " on-stage" : ""}`;
    const node = el("div", { class: classes, title: control.help || null }, label, parts, reason);
    let shown;
    this.fields.push((frame, settled) => {
      const value = control.per_class ? frame.values[control.name].at(k()) : frame.values[control.name];
      if (value === undefined) return;
      const owner = () => (k() < 0 ? "each class" : `class ${frame.classes[k()].name}`);
      setText(label, control.per_class ? `${control.label}, ${owner()}` : control.label);
      const why = frame.disabled[control.name] ?? "";
      if (why !== reason.textContent) {
        reason.textContent = why;
        node.classList.toggle("disabled", !!why);
        for (const input of node.querySelectorAll("input, select")) input.disabled = !!why;
      }
      // An input in use may be ahead of the frame, and is put right once the frames catch up.
      const inUse = node.matches(":focus-within");
      if (inUse ? settled : String(value) !== shown) showValue(value);
      shown = inUse && !settled ? undefined : String(value);
    });
    return node;
  }

  update(frame, settled) {
    for (const update of this.fields) update(frame, settled);
    for (const picker of this.pickers) {
      show(picker, frame.classes, () => frame.classes.map((style, k) => el("button", { onclick: () => this.host.select(k) }, classKey(style))));
      [...picker.children].forEach((button, k) => button.setAttribute("aria-pressed", k === this.host.selected));
    }
  }
}
