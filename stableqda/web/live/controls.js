// Native inputs, built from Python's table of settings.

import { button, el, setText, show } from "./dom.js";
import { classKey } from "./marks.js";

let inputs = 0;

// Each builder returns the field's parts and a function that shows a value in them.
const BUILDERS = {
  Slider({ low, high, step, stops, unit, name }, id, set) {
    const range = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min: low, max: high, step };
    const input = el("input", { id, type: "range", ...range }), output = el("span", { class: "value", "aria-hidden": true });
    const words = (value) => {
      if (unit === "%") return name === "mass" && !value ? "off" : `${+(100 * value).toFixed(1)}%`;
      return (step < 1 ? value.toFixed(2) : Math.round(value).toLocaleString("en")) + unit;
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
  Number({ low, high, whole }, id, set) {
    const input = el("input", { id, type: "number", min: low, max: high, step: whole ? 1 : "any", required: "" });
    // A frame that arrives must not overwrite a number that is half typed.
    input.oninput = () => input.classList.add("typed");
    input.onchange = () => {
      input.classList.remove("typed");
      if (input.reportValidity()) set(+input.value);
    };
    return [[input], (value) => { input.value = value; }];
  },
  Menu({ options }, id, set) {
    const select = el("select", { id }, options.map(([value, text]) => el("option", { value }, text)));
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
  const boxes = options.map(([value]) => el("input", { type, name, value }));
  const group = el(
    "div",
    { class: `options ${type}`, role: type === "radio" ? "radiogroup" : "group", "aria-label": label },
    boxes.map((box, i) => el("label", {}, box, el("span", {}, options[i][1]))),
  );
  group.onchange = () => set(boxes.filter((box) => box.checked).map((box) => box.value));
  return [[group], (value) => boxes.forEach((box) => { box.checked = [value].flat().includes(box.value); })];
}

// The controls of one view, which has a `selected` class and `cluster`, `select()` and `change()`.
export class Controls {
  updates = [];

  constructor(layout, view) {
    this.view = view;
    this.node = el("div", { class: "controls", role: "group", "aria-label": "Settings" });
    if (!layout.column) {
      const picks = layout.embedded && layout.controls.some((control) => control.per_class);
      this.node.append(...(picks ? [this.picker()] : []), ...layout.controls.map((control) => this.field(control)));
      return;
    }
    for (const [group, members] of Map.groupBy(layout.controls, (control) => control.group)) {
      const open = layout.openGroups.includes(group);
      const node = el(open ? "section" : "details", {}, el(open ? "h3" : "summary", {}, group), this.fields(members));
      this.updates.push((frame) => { node.hidden = frame.idleGroups.includes(group); });
      this.node.append(node);
    }
  }

  // One group's fields: the class picker before the first that needs it, and the folds last.
  fields(members) {
    const first = members.find((control) => control.per_class);
    const parts = (control) => (control === first ? [this.picker(), this.field(control)] : [this.field(control)]);
    return [...Map.groupBy(members, (control) => control.fold)].flatMap(([fold, inside]) => {
      if (!fold) return inside.flatMap(parts);
      const node = el("details", { class: "fold" }, el("summary", {}, fold), inside.flatMap(parts));
      let needed = false;
      // It opens when a link or a preset brings one of its settings into play.
      this.updates.push(({ openFolds }) => {
        const wanted = openFolds.includes(fold);
        if (wanted && !needed) node.open = true;
        needed = wanted;
      });
      return node;
    });
  }

  picker() {
    const { view } = this, picker = el("div", { class: "picker", role: "group", "aria-label": "Class to change" });
    this.updates.push((frame) => {
      const choices = frame.classes.flatMap((style, k) => (frame.clusters[k] ?? [0]).map((_, cluster, all) => (
        { k, cluster, style: all.length > 1 ? { ...style, name: `${style.name}${cluster + 1}` } : style }
      )));
      show(picker, choices, () => choices.map(({ k, cluster, style }) => button(classKey(style), () => view.select(k, cluster))));
      choices.forEach(({ k, cluster }, i) => { picker.children[i].ariaPressed = k === view.selected && cluster === view.cluster; });
    });
    return picker;
  }

  field(control) {
    const { view } = this, { name } = control, id = `input-${inputs++}`;
    const k = () => control.k ?? view.selected, cluster = () => (k() === view.selected ? view.cluster : 0);
    const set = (value) => view.change({ do: "set", name, k: k(), cluster: cluster(), value });
    const [parts, showValue] = BUILDERS[control.kind](control, id, set);
    const label = el("label", { for: id }), reason = el("small", { id: `${id}-why` });
    parts.at(-1).setAttribute("aria-describedby", reason.id);
    const classes = `field ${control.kind.toLowerCase()}${control.onStage ? " on-stage" : ""}`;
    const node = el("div", { class: classes, title: control.help || null }, label, parts, reason);
    let shown;
    this.updates.push((frame, settled) => {
      const clusters = control.per_class ? (frame.clusters.at(k()) ?? []) : [], ofCluster = clusters[cluster()]?.[name];
      const value = ofCluster ?? (control.per_class ? frame.values[name]?.at(k()) : frame.values[name]);
      if (value === undefined) return;
      const number = ofCluster !== undefined && clusters.length > 1 ? cluster() + 1 : "";
      const owner = () => (k() < 0 ? "each class" : `${number ? "cluster" : "class"} ${frame.classes[k()].name}${number}`);
      setText(label, control.per_class ? `${control.label}, ${owner()}` : control.label);
      const why = frame.disabled[name] ?? "";
      if (why !== reason.textContent) {
        reason.textContent = why;
        node.classList.toggle("disabled", !!why);
        for (const input of node.querySelectorAll("input, select")) input.disabled = !!why;
      }
      // An input in use may be ahead of the frame, and is put right once the frames catch up.
      const inUse = node.matches(":focus-within");
      if (inUse ? settled && !node.querySelector(".typed") : String(value) !== shown) showValue(value);
      shown = inUse && !settled ? undefined : String(value);
    });
    return node;
  }

  update(frame, settled) {
    for (const update of this.updates) update(frame, settled);
  }
}
