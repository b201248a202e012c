// Turns the keyboard on a panel into the changes that the pointer can make.

import { clamp, pointNear } from "./pointer.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.02;

export function listenToKeys(canvas, view, model) {
  let cursor = null, carrying = false, lineStart = null;
  const nearest = () => pointNear(canvas, view.frame, cursor, Infinity);

  function move(arrow, carry) {
    if (carry && !carrying) {
      const spot = nearest();
      if (!spot) return;
      cursor = spot;
      view.change({ do: "lift", at: spot });
    }
    cursor = cursor.map((value, axis) => clamp(value + KEY_STEP * arrow[axis]));
    if (carry) view.change({ do: "carry", at: cursor });
    view.change({ do: "probe", at: cursor });
  }

  // The first Enter marks the line's start, and the second its end.
  function markLine() {
    if (lineStart) view.change({ do: "line", from: lineStart, at: cursor, model });
    lineStart = lineStart ? null : cursor;
  }

  canvas.addEventListener("pointerup", () => { [cursor, carrying, lineStart] = [null, false, null]; });
  canvas.onkeydown = (event) => {
    if (!view.frame || event.ctrlKey || event.metaKey || event.altKey) return;
    if (view.channel.idle || !cursor) cursor = view.frame.probe?.at ?? [0.5, 0.5];
    const arrow = ARROWS[event.key], { editable } = view.layout;
    const carry = arrow && event.shiftKey && editable;
    if (arrow && !view.presenting) move(arrow, carry);
    else if (event.key === "Enter" && view.tool === "line") markLine();
    else if (event.key === "Enter" && editable) view.change({ do: "add", k: view.selected, at: cursor });
    else if (["Delete", "Backspace"].includes(event.key) && editable) {
      if (nearest()) view.change({ do: "remove", at: nearest() });
    } else if (event.key === "Escape" && view.frame.probe) view.change({ do: "unprobe" });
    else return;
    carrying = carry;
    event.preventDefault();
  };
}

export function keyHelp(editable) {
  const edits = " Enter adds a point there, Delete removes the nearest, and Shift with an arrow moves it.";
  return `Arrow keys move a point to inspect.${editable ? edits : ""}`;
}
