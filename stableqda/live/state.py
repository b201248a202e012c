"""One live view: its settings, its table if any, and its answer to each of the view's requests."""

import threading
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from stableqda.errors import InputError
from stableqda.live.charts import Size
from stableqda.live.data_file import data_csv
from stableqda.live.edits import edited, moves_a_slider, one_stop_away
from stableqda.live.figure import figure_svg
from stableqda.live.link import from_link, salvage_link, to_link
from stableqda.live.plane.trial import TableTrial
from stableqda.live.plane.viewport import Viewport
from stableqda.live.scene import Reuse, Scene, build_scene
from stableqda.live.script import script_text
from stableqda.live.settings import Settings
from stableqda.live.wire import frame_payload

_GENERATED = (0, 0)  # in place of a table's `subject`


@dataclass
class _Drawn:
    payload: dict[str, Any] | None = None
    viewport: Viewport | None = None


@lru_cache(maxsize=256)
def _shared_place(*_all_that_decides_it: Hashable) -> _Drawn:
    """Where a frame of generated data is kept, since a slider comes back to the same stops."""
    return _Drawn()


class LiveState:
    """The engine behind one view. It knows no host: a host only carries requests to `answer`."""

    def __init__(self, settings: Settings | None = None, table: TableTrial | None = None) -> None:
        self.settings, self.table = settings or Settings(), table
        self._aspect = 1.25
        self._lift_refused = False  # then "carry" must not move the point that was added last
        self._viewport: Viewport | None = None
        self._shown: tuple[Settings, Sequence[int]] | None = None
        self._reuse, self._lock = Reuse(), threading.Lock()

    def scene(self) -> Scene:
        """What is on screen now, or would be."""
        current = self._shown is not None and self._shown[0] is self.settings
        viewport = self._viewport if current else None
        return build_scene(self.settings, self.table, aspect=self._aspect, viewport=viewport)

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The frame for the request's `link` after its `changes`; `hold` keeps the axes still.

        With `export` ("figure", "data" or "script") it is a file's `name` and `text` instead.
        A browser with nothing else to ask sends a frame's `lookAround` back: the frames on either
        side of that slider's stop are then made ready for the next key press.
        The browser sends the link each time, so nothing is lost if this object has to be replaced.
        """
        with self._lock:
            subject = self.table.subject if self.table else _GENERATED
            settings, problems = self._starting_point(request, subject)
            self._aspect = min(max(0.2, float(request["aspect"])), 5.0)
            changes = request["changes"]
            if changes and self._viewport is None:
                self._viewport = build_scene(settings, self.table, aspect=self._aspect).viewport
            for change in changes:
                try:
                    settings = self._changed(settings, change)
                except InputError as error:
                    problems.append(str(error))
            if "export" in request:
                return self._file(self._built(settings, self._held(False)), request)
            if "lookAround" in request:
                self._look_around(settings, request)
                return {}
            payload, self._viewport = self._frame(settings, self._held(request["hold"]), request)
            self.settings, self._shown = settings, (settings, subject)
            stepping = changes and not request["hold"] and moves_a_slider(changes[-1])
            look_around = changes[-1] if stepping and self._shares_frames else None
            return payload | {"problems": problems, "subject": subject, "lookAround": look_around}

    @property
    def _shares_frames(self) -> bool:
        return self.table is None  # a visitor's table is theirs alone

    def _look_around(self, settings: Settings, request: Mapping[str, Any]) -> None:
        if self._shares_frames:
            for near in one_stop_away(settings, request["lookAround"]):
                self._frame(near, None, request)

    def _frame(
        self, settings: Settings, held: Viewport | None, request: Mapping[str, Any]
    ) -> tuple[dict[str, Any], Viewport | None]:
        place = _Drawn()
        if self._shares_frames:
            room = request.get("lineSize")
            place = _shared_place(settings, held, self._aspect, Size.asked(*room) if room else None)
        if place.payload is None:
            scene = self._built(settings, held)
            place.viewport = scene.viewport
            place.payload = self._payload(scene, request)
        return place.payload, place.viewport

    def _built(self, settings: Settings, held: Viewport | None) -> Scene:
        return build_scene(
            settings, self.table, aspect=self._aspect, viewport=held, reuse=self._reuse
        )

    def _held(self, hold: bool) -> Viewport | None:
        """The frame to keep, or None to fit one to the rows."""
        return self._viewport if hold else None

    def _payload(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        return frame_payload(scene, request=request)

    def _figure(self, scene: Scene, request: Mapping[str, Any]) -> str:
        return figure_svg(scene)

    def _file(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        match request["export"]:
            case "figure":
                return {"name": "figure.svg", "text": self._figure(scene, request)}
            case "data":
                return {"name": "playground.csv", "text": data_csv(scene)}
            case "script":
                return {"name": "playground.py", "text": script_text(scene)}
        raise InputError("A download is a figure, the data or a script.")

    def _starting_point(
        self, request: Mapping[str, Any], subject: Sequence[int]
    ) -> tuple[Settings, list[str]]:
        """The request's settings, without what was chosen for other rows than these."""
        settings, problems = self.settings, list[str]()
        before = self._shown[1] if self._shown and self._shown[0] is settings else None
        if request["link"]:
            before = request.get("subject")
            if request["link"] != to_link(settings):  # writing is quicker than reading
                settings, problems = salvage_link(request["link"])
        (classes, plane), (old_classes, old_plane) = subject, before or subject
        if classes != old_classes and settings.chosen_priors:
            priors = "shares" if settings.priors == "chosen" else settings.priors
            settings = replace(settings, priors=priors, chosen_priors=())
        if plane != old_plane:
            settings, self._viewport = replace(settings, probe=(), line=()), None
        return settings, problems

    def _changed(self, settings: Settings, change: Mapping[str, Any]) -> Settings:
        assert self._viewport is not None
        action = change["do"]
        if action == "open":
            return from_link(change["link"])
        if action == "carry" and self._lift_refused:
            return settings
        self._lift_refused |= action == "lift"
        settings = edited(settings, change, self._viewport, self.table)
        self._lift_refused &= action != "lift"
        return settings
