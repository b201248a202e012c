// Turns the pointer on a panel into changes for Python. Data change only when that is meant:
// a drawn point moves only with the Move tool, and a finger picks nothing up in passing.

import { unpackCurve } from "./dom.js";

const DRAG_FROM = 4; // pixels; a shorter move is a click
const PICK_UP_AFTER = 350; // milliseconds of a resting finger
export const clamp = (value) => Math.min(Math.max(value, 0), 1);
const gap = (canvas, a, b) => Math.hypot((a[0] - b[0]) * canvas.clientWidth, (a[1] - b[1]) * canvas.clientHeight);

// The nearest training point within `reach` pixels, among the last `count` that are drawn.
export function pointNear(canvas, frame, at, reach, count = Infinity) {
  if (frame.values.points !== "training") return null;
  const xy = unpackCurve(frame.points);
  let found = null;
  for (let i = Math.max(0, xy.length - 2 * count); i < xy.length; i += 2) {
    const distance = gap(canvas, at, [xy[i], xy[i + 1]]);
    if (distance < reach) [reach, found] = [distance, [xy[i], xy[i + 1]]];
  }
  return found;
}

function handleTargets({ frame, selected, cluster: chosen }) {
  return frame.handles.flatMap(({ k, cluster, spots }) => {
    const shown = k === selected && cluster === chosen ? spots : spots.slice(0, 1);
    return shown.map((spot, i) => ({ do: !i ? "centre" : i % 2 ? "long" : "short", k, cluster, spot }));
  });
}

// What a drag that starts here would move, if anything.
function grabbed(canvas, view, model, at, reach) {
  const { frame, tool, layout } = view, near = (spot) => gap(canvas, at, spot) < reach;
  const ends = frame.section?.ends ?? [], end = ends.findIndex(near);
  if (end >= 0) return { do: "line", end };
  if (tool === "line") return { do: "line", from: at, model };
  const cross = frame.probe && near(frame.probe.at) ? { do: "probe" } : null;
  if (!layout.editable) return cross;
  const [handle] = handleTargets(view).filter(({ spot }) => near(spot)).sort((a, b) => gap(canvas, at, a.spot) - gap(canvas, at, b.spot));
  // A point that was added by hand is drawn large, as a handle is.
  const spot = pointNear(canvas, frame, at, 0.7 * reach, tool === "move" ? Infinity : frame.added);
  return handle ?? cross ?? (spot && { do: "carry", spot });
}

export function listenToPointer(canvas, view, model) {
  let press = null;
  const position = ({ offsetX, offsetY }) => [clamp(offsetX / canvas.clientWidth), clamp(1 - offsetY / canvas.clientHeight)];
  const end = () => {
    clearTimeout(press?.timer);
    canvas.classList.remove("holding");
    press = null;
  };

  function pickUp() {
    press.held = true;
    canvas.classList.add("holding");
  }

  function click({ at, target }) {
    const { tool, selected: k } = view;
    if (tool === "add") view.change({ do: "add", k, at });
    else if (tool === "remove") {
      const spot = pointNear(canvas, view.frame, at, 14);
      if (spot) view.change({ do: "remove", at: spot });
    } else if (target?.do === "centre") view.select(target.k, target.cluster);
    else if (tool === "probe") view.change({ do: "probe", at });
  }

  // The page scrolls under a finger unless that finger holds something.
  canvas.addEventListener("touchmove", (event) => press?.held && event.cancelable && event.preventDefault(), { passive: false });
  canvas.oncontextmenu = (event) => press?.held && press.touch && event.preventDefault();
  canvas.onpointerdown = (event) => {
    end();
    if (event.button || !event.isPrimary || !view.frame) return;
    const at = position(event), touch = event.pointerType === "touch";
    const target = grabbed(canvas, view, model, at, touch ? 18 : 11);
    press = { at, touch, target, held: !touch, moved: false };
    if (touch && target && ["move", "line"].includes(view.tool)) pickUp();
    else if (touch && target) press.timer = setTimeout(pickUp, PICK_UP_AFTER);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const at = position(event);
    if (!press) {
      const target = view.frame && grabbed(canvas, view, model, at, 11);
      canvas.style.cursor = target && !target.from ? "grab" : "";
      return;
    }
    if (!press.moved && gap(canvas, at, press.at) < (press.touch ? 2 : 1) * DRAG_FROM) return;
    if (!press.held) return end();
    const { spot, ...change } = press.target ?? { do: view.tool };
    if (!press.moved && change.do === "carry") view.change({ do: "lift", at: spot });
    if (!press.moved && change.do === "centre") view.select(change.k, change.cluster);
    press.moved = true;
    if (press.target || change.do === "probe") view.change({ ...change, at });
  };
  canvas.onpointerup = () => {
    if (press && !press.moved) click(press);
    end();
  };
  canvas.onpointercancel = end;
}
