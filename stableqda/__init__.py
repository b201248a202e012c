"""Discriminant analysis on heavy-tailed data."""

from stableqda.classifiers import LDA, QDA, RegularizedQDA, StableQDA
from stableqda.sampling import sample_stable, stable_logpdf
from stableqda.selection import DiscriminantCV
from stableqda.tails import tail_recall

__all__ = [
    "LDA",
    "QDA",
    "DiscriminantCV",
    "RegularizedQDA",
    "StableQDA",
    "sample_stable",
    "stable_logpdf",
    "tail_recall",
]
