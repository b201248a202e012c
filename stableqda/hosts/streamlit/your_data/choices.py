"""All that a visitor has chosen on this page for one table. It outlives every widget."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from stableqda.analysis import Entry, Plan, Settings, standard_entries
from stableqda.analysis.decision import LIKELIEST, Decision
from stableqda.core.spec import Spec

USUAL_MODELS = [entry.name for entry in standard_entries() if entry.listed]
PRIORS = ("As in the data", "Equal", "Custom")


@dataclass
class Variation:
    """The visitor's changes to the page's model. `spec` has those to its `Spec`, by field."""

    left_out: Sequence[str] = ()
    logged: Sequence[str] = ()
    spec: dict[str, Any] = field(default_factory=dict)
    priors: str = PRIORS[0]
    weights: dict[str, float] = field(default_factory=dict)  # by class, under custom priors

    def entry(self, start: Entry, shares: dict[str, float]) -> Entry:
        """`start` as changed. `shares` are the classes' shares of the rows."""
        model = replace(start.model, **self.spec) if isinstance(start.model, Spec) else start.model
        priors = start.priors
        if self.priors != PRIORS[0]:
            custom = self.priors == PRIORS[2]
            weights = [
                self.weights.get(name, share) if custom else 1 for name, share in shares.items()
            ]
            priors = tuple(weight / sum(weights) for weight in weights)
        return replace(start, model=model, priors=priors)

    def plan(self, start: Plan, features: Sequence[str]) -> Plan:
        """A column that is no longer a feature is passed over."""
        left_out = tuple(name for name in self.left_out if name in features)
        logged = tuple(name for name in self.logged if name in features)
        return replace(start, left_out=left_out, logged=logged)


class Pin(NamedTuple):
    """A baseline, as the recipe for it, so that it can be scored again under other choices."""

    start: str
    variation: Variation
    decision: Decision


@dataclass
class Choices:
    """None stands for the default, which follows the table and the results."""

    # Those that do not depend on the label.
    roles: dict[str, str] = field(default_factory=dict)
    gap_codes: dict[str, list[float]] = field(default_factory=dict)
    missing: str = "keep"
    folds: int = 5
    symmetrize: bool = False
    calibrate: bool = False
    question: str | None = None
    opened: dict[str, bool] = field(default_factory=dict)

    label: str | None = None
    positive: str | None = None
    hold_out: str | None = None
    in_time: bool | None = None
    order_by: str | None = None
    metric: str | None = None
    model: str | None = None
    decision: Decision = LIKELIEST
    variation: Variation = field(default_factory=Variation)
    pin: Pin | None = None
    gap_metric: str | None = None
    rival: str | None = None
    curves: Sequence[str] = ()
    plane: Sequence[str] = ()
    column: str | None = None
    row_list: str | None = None
    row: int | None = None  # a position in the table
    row_changes: dict[str, float | str | None] = field(default_factory=dict)
    row_column: str | None = None

    @property
    def overrides(self) -> dict[str, Any]:
        return {"roles": dict(self.roles), "gap_codes": dict(self.gap_codes)}

    def choose_label(self, label: str) -> None:
        """Another label is another problem, so all that was chosen about the last one goes."""
        names, fresh = [each.name for each in fields(self)], Choices(label=label)
        for name in names[names.index("label") :]:
            setattr(self, name, getattr(fresh, name))
        self.roles.pop(label, None)

    def drop_all_but(self, columns: Sequence[str]) -> None:
        """A file that is read in another way may have other column names."""
        names = set(columns)
        self.roles = {name: role for name, role in self.roles.items() if name in names}
        self.gap_codes = {name: codes for name, codes in self.gap_codes.items() if name in names}
        if self.label not in names:
            self.label = None

    def choose_gap_codes(self, column: str, codes: list[float]) -> None:
        self.gap_codes[column] = codes

    def choose_model(self, name: str | None) -> None:
        self.model, self.variation.spec = name, {}

    def choose_row(self, row: int) -> None:
        self.row, self.row_changes, self.row_column = row, {}, None

    def change_row(self, row: int, column: str, value: float | str | None) -> None:
        self.row, self.row_column = row, column
        self.row_changes = self.row_changes | {column: value}

    def settings(self, usual: Settings, classes: Sequence[str], columns: Sequence[str]) -> Settings:
        """The table's `usual` settings, with these choices in place of the defaults."""
        in_time = usual.plan.time_ordered if self.in_time is None else self.in_time
        in_use = {self.model, self.pin and self.pin.start}
        return replace(
            usual,
            positive=self.positive if self.positive in classes else usual.positive,
            missing=self.missing,
            order_by=self.order_by if in_time and self.order_by in columns else None,
            plan=Plan(self.folds, in_time),
            metric=self.metric or usual.metric,
            symmetrize=self.symmetrize,
            calibrate=self.calibrate,
            hold_out=None if in_time else self.hold_out,
            grid=self.opened.get("grid", False) or not in_use <= {None, *USUAL_MODELS},
        )
