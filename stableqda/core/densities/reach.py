"""How far the training rows really lie from their centres, by which to judge a new row.

A tail index that classifies well can be far heavier than the data's. Under it no row is strange.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stableqda.core.arrays import Floats, Ints
from stableqda.core.estimation.spread import row_medians
from stableqda.core.laws.likelihoods import Student

DEGREES = (8.0, 5.0, 3.0, 2.0, 1.4, 1.0, 0.7, 0.5)  # from the lightest tail that is believed
FAR = 0.95


@dataclass(frozen=True, eq=False)
class Reach:
    """A class's squared distances, over its entry in `scales`, follow Student's `law`."""

    law: Student
    scales: Floats

    @classmethod
    def fit(cls, distances: list[Floats], p: int) -> Self:
        """From the squared distances of each class's rows: their medians, and a far quantile."""
        medians = np.maximum([row_medians(own) for own in distances], 1e-100)
        ratios = np.concatenate([own / each for own, each in zip(distances, medians, strict=True)])
        far = np.sort(ratios)[int(FAR * len(ratios))]
        for degrees in DEGREES:
            law = Student(degrees, p)
            if law.mass_distance(FAR) >= far * law.mass_distance(0.5):
                break
        return cls(law, medians / law.mass_distance(0.5))

    @classmethod
    def of_covariances(cls, n_classes: int, p: int) -> Self:
        """Where the scatters are the classes' covariances: about the heaviest tail that has one."""
        return cls(Student(3.0, p), np.full(n_classes, 1 / 3))

    def standardized(self, squared: Floats, owners: Ints) -> Floats:
        return np.minimum(squared, 1e200) / self.scales[owners, None]
