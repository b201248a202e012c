"""All that the server holds for one browser tab: its files, its choices, and what they led to."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import monotonic
from typing import Any

from stableqda.errors import InputError
from stableqda.live.charts import Chart
from stableqda.tables import Table, read_table
from stableqda.tables.dataset import label_candidates, suggest

UPLOAD = "upload"  # stands beside the bundled sets' keys
Download = Callable[[], str | bytes]
Drawing = Callable[[float | None], Chart]  # given the value to which a grip is being dragged


@dataclass(frozen=True, eq=False)
class File:
    """An upload's bytes, with the keywords of `read_table` that the visitor has chosen."""

    name: str
    data: bytes = field(repr=False)
    overrides: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class LoadedTable:
    name: str
    table: Table
    digest: str  # changes with the file and with the way it is read
    bundled: str | None = None

    @cached_property
    def labels(self) -> list[str]:
        """The columns that could be the label, the likeliest first."""
        return label_candidates(self.table)

    @cached_property
    def n_bytes(self) -> int:
        return int(self.table.frame.memory_usage(deep=True).sum())


class Tab:
    """It outlives Streamlit's sessions, and they hold nothing of an upload but through it.

    files: by slot. "table" is the one in use, "refused" a later one that could not be used, and
        pages add their own.
    choices: what the visitor chose, by page and table. Small, and kept as long as the tab is.
    derived: whatever can be computed again. A value with a `close` method is told when it goes.
    """

    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.upload: LoadedTable | None = None
        self.showing: str | None = None  # UPLOAD, or a bundled set's key
        self.plotted = False  # whether the Playground shows a table, not generated classes
        self.refusal = ""  # why the last file, or the last way of reading one, was not taken
        self.lost: str | None = None  # the name of a table that the server no longer has
        self.choices: dict[tuple[str, str], Any] = {}
        self.derived: dict[str, Any] = {}
        self.downloads: dict[str, Download] = {}
        self.charts: dict[str, Drawing] = {}
        self.version = 0  # of the files; widgets that describe older ones are ignored
        self.seen = monotonic()

    @property
    def n_bytes(self) -> int:
        table = self.upload.n_bytes if self.upload else 0
        return table + sum(len(file.data) for file in list(self.files.values()))

    def receive(self, slot: str, file: File) -> None:
        """Take a file. A table that cannot be used leaves the one in use in place."""
        if slot == "table":
            self._read(file, is_new=True)
        else:
            self.files[slot] = file
        self.version += 1  # last, since a page that is drawn meanwhile still shows the old files

    def read_again(self, slot: str, **overrides: Any) -> None:
        """Read the table, or the refused file, in another way. None goes back to the guess."""
        if file := self.files.get(slot):
            chosen = {k: v for k, v in (file.overrides | overrides).items() if v is not None}
            self._read(replace(file, overrides=chosen), is_new=slot != "table")

    def remove(self, slot: str) -> None:
        """Drop one of a page's own files. The page drops what it made of it."""
        self.files.pop(slot, None)

    def show(self, key: str | None) -> None:
        self.showing, self.lost, self.refusal = key, None, ""
        self.files.pop("refused", None)

    def forget(self) -> None:
        """Drop every file, and everything that came of one."""
        self.files.clear()
        self.upload, self.lost, self.refusal = None, None, ""
        self.showing = None if self.showing == UPLOAD else self.showing
        self.version += 1
        self._drop_choices()
        self.drop_derived()

    def lose(self) -> None:
        """Forget, though the visitor did not ask, and so must be told."""
        name = self.upload.name if self.upload else self.lost
        self.forget()
        self.lost = name

    def drop_derived(self) -> None:
        derived, self.derived = self.derived, {}
        self.downloads, self.charts = {}, {}
        for value in derived.values():
            if hasattr(value, "close"):
                value.close()

    def _drop_choices(self) -> None:
        self.choices = {key: value for key, value in self.choices.items() if key[1] != UPLOAD}

    def _read(self, file: File, is_new: bool) -> None:
        try:
            table = read_table(file.data, **file.overrides)
            loaded = LoadedTable(file.name, table, secrets.token_hex(8))
            if not loaded.labels:
                suggest(table)  # raises, saying why
        except InputError as error:
            self.refusal = str(error)
            if is_new:
                self.files["refused"] = file
            else:
                self.files.pop("refused", None)
            return
        if is_new:
            self._drop_choices()
        self.drop_derived()
        self.files, self.upload = ({} if is_new else self.files) | {"table": file}, loaded
        self.show(UPLOAD)
