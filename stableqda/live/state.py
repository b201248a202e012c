"""One visitor's live view: its settings, its table if any, and its answer to each gesture."""

import secrets
import threading
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from stableqda.core.blocks import serial_blas
from stableqda.errors import InputError
from stableqda.live.edits import edited
from stableqda.live.link import from_link, salvage_link, to_link
from stableqda.live.plane.trial import TableTrial
from stableqda.live.plane.viewport import Viewport
from stableqda.live.scene import Reuse, Scene, build_scene
from stableqda.live.settings import Settings
from stableqda.live.wire import frame_payload


class LiveState:
    """The visitor's session owns it. Only the holder of its secret `token` can reach it."""

    def __init__(self, settings: Settings) -> None:
        self.token = secrets.token_urlsafe(24)
        self.start = self.settings = settings
        self.table: TableTrial | None = None
        self._aspect = 1.25
        self._lift_refused = False  # then "carry" must not move the point that was added last
        self._viewport: Viewport | None = None
        self._reuse, self._lock = Reuse(), threading.Lock()
        _BY_TOKEN[self.token] = self

    def scene(self) -> Scene:
        """What is on screen now."""
        return build_scene(self.settings, self.table, aspect=self._aspect, viewport=self._viewport)

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The frame for the request's `link` after its `changes`; `hold` keeps the axes still.

        The browser sends the link each time, so nothing is lost if this object has to be replaced.
        """
        with self._lock, serial_blas:
            settings, problems = salvage_link(request["link"] or to_link(self.settings))
            self._aspect = min(max(0.2, float(request["aspect"])), 5.0)
            changes = request["changes"]
            if changes and self._viewport is None:
                self._viewport = build_scene(settings, self.table, aspect=self._aspect).viewport
            for change in changes:
                try:
                    settings = self._changed(settings, change)
                except InputError as error:
                    problems.append(str(error))
            held = self._held(request["hold"])
            scene = build_scene(
                settings, self.table, aspect=self._aspect, viewport=held, reuse=self._reuse
            )
            self.settings, self._viewport = settings, scene.viewport
            return self._payload(scene, request) | {"problems": problems}

    def _held(self, hold: bool) -> Viewport | None:
        """The frame to keep, or None to fit one to the rows."""
        return self._viewport if hold else None

    def _payload(self, scene: Scene, request: Mapping[str, Any]) -> dict[str, Any]:
        return frame_payload(scene)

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


# Weak, so that a view and its table go when their session does.
_BY_TOKEN: WeakValueDictionary[str, LiveState] = WeakValueDictionary()


def find_state(token: str) -> LiveState | None:
    return _BY_TOKEN.get(token)
