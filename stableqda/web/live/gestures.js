// Turns the pointer and the keyboard on a panel into changes for Python.

import { unpack } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.02;
const DRAG_FROM = 4; // pixels; a shorter move is a click
const clamp = (value) => Math.min(Math.max(value, 0), 1);

export function listen(canvas, view) {
  let press = null, cursor = null, carrying = false;
  const position = ({ offsetX, offsetY }) => [clamp(offsetX / canvas.clientWidth), clamp(1 - offsetY / canvas.clientHeight)];
  const gap = (a, u, v) => Math.hypot((a[0] - u) * canvas.clientWidth, (a[1] - v) * canvas.clientHeight);

  function pointNear(at, reach) {
    if (view.frame.values.points !== "training") return null;
    const xy = unpack(view.frame.points);
    let found = null;
    for (let i = 0; i < xy.length; i += 2) {
      const distance = gap(at, xy[i], xy[i + 1]);
      if (distance < reach) [reach, found] = [distance, [xy[i], xy[i + 1]]];
    }
    return found;
  }

  function grabbed(at, reach = 11) {
    if (!view.frame) return null;
    const { handles, probe } = view.frame;
    const cross = probe && gap(at, ...probe.at) < reach ? { do: "probe" } : null;
    if (!view.layout.editable) return cross;
    const targets = handles.map(({ spots }, k) => ({ do: "centre", k, spot: spots[0] }));
    handles[view.selected].spots.slice(1).forEach((spot, i) => targets.push({ do: i % 2 ? "short" : "long", k: view.selected, spot }));
    const nearest = targets.reduce((a, b) => (gap(at, ...b.spot) < gap(at, ...a.spot) ? b : a));
    if (gap(at, ...nearest.spot) < reach) return nearest;
    const spot = pointNear(at, 0.7 * reach);
    return cross ?? (spot && { do: "carry", spot });
  }

  function act(tool, at) {
    if (tool === "remove") at = pointNear(at, 14);
    if (at) view.change({ do: tool, k: view.selected, at });
  }

  // A touch scrolls the page unless it starts on something that can be dragged.
  canvas.addEventListener("touchstart", (event) => press?.target && event.preventDefault(), { passive: false });
  canvas.onpointerdown = (event) => {
    if (event.button || !view.frame) return;
    const at = position(event);
    press = { at, target: grabbed(at, event.pointerType === "touch" ? 18 : 11), moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const at = position(event);
    if (!press) return void (canvas.style.cursor = grabbed(at) ? "grab" : "");
    if (!press.moved && gap(at, ...press.at) < DRAG_FROM) return;
    const { target } = press;
    if (!press.moved && target?.do === "carry") view.change({ do: "lift", at: target.spot });
    if (!press.moved && target?.do === "centre") view.select(target.k);
    press.moved = true;
    if (target) view.change({ do: target.do, k: target.k, at });
    else if (event.pointerType !== "touch") view.change({ do: "probe", at });
  };
  canvas.onpointerup = () => {
    if (press && !press.moved) {
      if (press.target?.do === "centre" && view.tool === "probe") view.select(press.target.k);
      else act(view.tool, press.at);
    }
    press = cursor = null;
    carrying = false;
  };
  canvas.onpointercancel = () => { press = null; };

  canvas.onkeydown = (event) => {
    if (!view.frame || event.ctrlKey || event.metaKey || event.altKey) return;
    if (view.channel.idle || !cursor) cursor = view.frame.probe?.at ?? [0.5, 0.5];
    const arrow = ARROWS[event.key], { editable } = view.layout;
    const carry = arrow && event.shiftKey && editable;
    if (arrow && !view.presenting) {
      if (carry && !carrying) {
        const spot = pointNear(cursor, Infinity);
        if (!spot) return;
        view.change({ do: "lift", at: (cursor = spot) });
      }
      cursor = cursor.map((value, axis) => clamp(value + KEY_STEP * arrow[axis]));
      if (carry) view.change({ do: "carry", at: cursor });
      view.change({ do: "probe", at: cursor });
    } else if (event.key === "Enter" && editable) act("add", cursor);
    else if (["Delete", "Backspace"].includes(event.key) && editable) act("remove", pointNear(cursor, Infinity) ?? cursor);
    else if (event.key === "Escape" && view.frame.probe) view.change({ do: "unprobe" });
    else return;
    carrying = carry;
    event.preventDefault();
  };
}

export function keyHelp(editable) {
  const edits = " Enter adds a point there, Delete removes the nearest, and Shift with an arrow moves it.";
  return `Arrow keys move a point to inspect.${editable ? edits : ""}`;
}
