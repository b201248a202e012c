"""The formulas that more than one lesson shows, and how their numbers are written."""

from stableqda.lessons import readings as read
from stableqda.lessons.step import Formula, Row
from stableqda.live import Scene
from stableqda.live.palette import MODEL_NAMES


def number(value: float, digits: int = 2) -> str:
    rounded = round(float(value), digits) + 0.0
    text = f"{rounded:,.{digits}f}" if abs(value) < 1e3 else f"{value:,.0f}"
    return (text if abs(value) < 1e7 else f"{value:.1e}").replace("-", "−")


def signed(value: float, digits: int = 2) -> str:
    """As a later term of a sum: "+ 1.50" or "− 1.50"."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"


def percent(share: float) -> str:
    """Never a flat 0% or 100% for what is only close to it."""
    if 0 < min(share, 1 - share) < 0.0005:
        return "< 0.1%" if share < 0.5 else "> 99.9%"
    return f"{share:.1%}"


def score_rows(scene: Scene, key: str) -> list[Row]:
    """Each class's three terms at the cross, and their sum."""
    priors, volumes, (distances,) = read.model(scene, key).terms(read.cross(scene))
    rows: list[Row] = []
    for name, prior, volume, far in zip(scene.trial.names, priors, volumes, distances, strict=True):
        working, score = f"{number(prior)} {signed(volume)} {signed(far)}", prior + volume + far
        rows.append((f"{name}: {working}", number(score), rf"$\delta_{name} = {working}$"))
    return rows


def lead_row(scene: Scene, key: str, other: str, digits: int, label: str = "") -> Row:
    """In words one accuracy less another, and in symbols the same difference of errors."""
    first, second = (read.accuracy(scene, each) for each in (key, other))
    lead = number(read.lead(scene, key, other), digits)
    return (
        f"{label}{first:.2%} − {second:.2%}",
        lead,
        f"{label}{1 - second:.2%} − {1 - first:.2%}",
    )


def _gap_rows(scene: Scene) -> list[Row]:
    return [lead_row(scene, "bayes", key, 1, f"{MODEL_NAMES[key]}: ") for key in scene.shown]


def _accuracy_rows(scene: Scene) -> list[Row]:
    rows = len(scene.trial.held_out.codes)
    return [
        (f"{MODEL_NAMES[key]}: {round(share * rows):,} ÷ {rows:,}", f"{share:.1%}")
        for key in scene.shown
        for share in [read.accuracy(scene, key)]
    ]


def _recall_rows(scene: Scene) -> list[Row]:
    return [
        (f"{MODEL_NAMES[key]}, {name}: {right:,} ÷ {total:,}", f"{right / total:.1%}")
        for key in scene.shown
        for k, name in enumerate(scene.trial.names)
        for right, total in [read.found(scene, key, k)]
    ]


def _refit_rows(scene: Scene) -> list[Row]:
    rows = []
    for key, outcome in scene.shown.items():
        errors = read.refits(scene).errors(outcome.recipe.spec)
        working = f"{MODEL_NAMES[key]}: {errors.min():.0%} to {errors.max():.0%}"
        rows.append((working, f"{errors.mean():.1%}"))
    return [*rows, ("Bayes rule", f"{1 - read.accuracy(scene, 'bayes'):.1%}")]


GAP = Formula(
    "points lost = the Bayes rule’s accuracy − the model’s",
    _gap_rows,
    r"$\text{Err} - \text{Err}_{\text{Bayes}}$",
)
ACCURACY = Formula(
    "accuracy = rows right ÷ held-out rows",
    _accuracy_rows,
    r"$1 - \text{Err} = \frac1n \sum_i I(y_i = \hat y_i)$",
)
RECALL = Formula(
    "recall = a class’s rows found ÷ its held-out rows",
    _recall_rows,
    r"$\text{recall}_k = \Pr(\hat Y = k \mid Y = k)$",
)
REFIT_ERROR = Formula(
    "error to expect = mean over the 20 fits",
    _refit_rows,
    r"$\overline{\text{Err}} = \frac{1}{20} \sum_b \text{Err}_b$",
)
QDA_SCORE = (
    r"$\delta_k(x) = \log \pi_k - \tfrac12 \log |\Sigma_k|$"
    "\n"
    r"$\quad {} - \tfrac12 (x - \mu_k)^T \Sigma_k^{-1} (x - \mu_k)$"
)
