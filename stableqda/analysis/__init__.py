"""From labelled rows to an answer: the diagnosis, the comparison, the verdict and the decision."""

from stableqda.analysis.comparison import Comparison, Contender, compare
from stableqda.analysis.decision import Decision, decide
from stableqda.analysis.diagnosis import Diagnosis, diagnose
from stableqda.analysis.entries import Entry, standard_entries
from stableqda.analysis.explanation import explain_row
from stableqda.analysis.importance import Importance
from stableqda.analysis.plan import Plan
from stableqda.analysis.settings import Settings, suggest_settings
from stableqda.analysis.study import Study
from stableqda.analysis.verdict import Conclusion, judge

__all__ = [
    "Comparison",
    "Contender",
    "Decision",
    "Diagnosis",
    "Entry",
    "Importance",
    "Plan",
    "Settings",
    "Study",
    "Conclusion",
    "compare",
    "decide",
    "diagnose",
    "explain_row",
    "judge",
    "standard_entries",
    "suggest_settings",
]
