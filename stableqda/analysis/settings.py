"""All the choices that make a study of a table, as one value."""

from dataclasses import dataclass, field
from typing import Any

from stableqda.analysis.plan import Plan
from stableqda.bundled import BUNDLED
from stableqda.tables import Table
from stableqda.tables.dataset import suggest


@dataclass(frozen=True)
class Settings:
    """The choices for a `Study`.

    Parameters
    ----------
    label, features, positive : the columns to use, and the class of interest (the rarest).
    missing : "keep" or "drop" incomplete rows.
    order_by : a column of numbers or dates to sort the rows by; None keeps their order.
    metric : what ranks the models; None takes error, or PR-AUC for a rare class.
    pooling, shrinkage, symmetrize, calibrate : for each discriminant row.
    roles : (column, role) pairs that replace the guessed roles, such as ("site", "group").
    gap_codes : (column, numbers) pairs that replace the missing codes that were found.
    hold_out : the key of one of the study's `ways`; None takes the default.
    grid : also compare every likelihood with every estimator.
    """

    label: str
    features: tuple[str, ...]
    positive: str | None = None
    missing: str = "keep"
    order_by: str | None = None
    plan: Plan = field(default_factory=Plan)
    metric: str | None = None
    pooling: float = 0.0
    shrinkage: float = 0.0
    symmetrize: bool = False
    calibrate: bool = False
    priors: tuple[float, ...] | None = None
    roles: tuple[tuple[str, str], ...] = ()
    gap_codes: tuple[tuple[str, tuple[float, ...]], ...] = ()
    hold_out: str | None = None
    grid: bool = False

    @property
    def overrides(self) -> dict[str, Any]:
        """The roles and gap codes, as `tables.dataset.suggest` takes them."""
        gap_codes = {name: list(codes) for name, codes in self.gap_codes}
        return {"roles": dict(self.roles), "gap_codes": gap_codes}

    @property
    def row_choices(self) -> tuple[object, ...]:
        """Those that decide the rows, their values and their groups."""
        columns = (self.label, tuple(self.features), self.roles, self.gap_codes)
        return *columns, self.missing, self.order_by, self.hold_out, self.plan.time_ordered


def suggest_settings(
    table: Table,
    label: str | None = None,
    overrides: dict[str, Any] | None = None,
    bundled: str | None = None,
) -> Settings:
    """The default study of a table. A `bundled` set brings its own label, groups and measure."""
    roles = dict((overrides or {}).get("roles", {}))
    gap_codes = (overrides or {}).get("gap_codes", {})
    about = BUNDLED[bundled] if bundled else None
    if about and "label" not in roles.values():
        label = label or about.label
    if about and about.group and about.group != label and "group" not in roles.values():
        roles.setdefault(about.group, "group")
    choice = suggest(table, label, {"roles": roles, "gap_codes": gap_codes})
    return Settings(
        choice.label,
        tuple(choice.features),
        choice.positive,
        plan=Plan(time_ordered=bool(about and about.time_ordered)),
        metric=about.measure if about and about.label == choice.label else None,
        roles=tuple(roles.items()),
        gap_codes=tuple((name, tuple(codes)) for name, codes in gap_codes.items()),
    )
