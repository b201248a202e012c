"""From labelled rows to an answer: the diagnosis, the cross-validated comparison, the verdict."""

from stableqda.analysis.comparison import Comparison, compare
from stableqda.analysis.diagnosis import Diagnosis, diagnose
from stableqda.analysis.entries import Aim, Entry, standard_entries
from stableqda.analysis.plan import Plan
from stableqda.analysis.study import Settings, Study
from stableqda.analysis.verdict import Verdict, judge

__all__ = [
    "Aim",
    "Comparison",
    "Diagnosis",
    "Entry",
    "Plan",
    "Settings",
    "Study",
    "Verdict",
    "compare",
    "diagnose",
    "judge",
    "standard_entries",
]
