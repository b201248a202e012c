"""One classifier that weights several kinds of class density."""

from typing import Any

import numpy as np
import pandas as pd

from stableqda.classifiers.tuned import Tuned
from stableqda.core.arrays import Floats
from stableqda.core.blend.fitting import fit_blend_to
from stableqda.core.blend.model import Blend
from stableqda.core.training import TrainingSet


class DiscriminantBlend(Tuned):
    """Weights several kinds of class density by how well they score held-out rows.

    The members are LDA, heavy-tailed mixtures, terms for single columns and for pairs, and
    density trees. It is the most accurate classifier here, and has nothing to tune.

    Parameters
    ----------
    cv : int or scikit-learn splitter
        A number of stratified folds. On a long table not all are needed.
    random_state : int, RandomState or None
        Seeds the folds, the clusters' starts and the trees.
    n_jobs : int or None
        Threads, over which the members are spread. They do not change the result.

    Attributes
    ----------
    members_ : tuple of str
        The names of the members that got a weight, heaviest first.
    weights_ : (members,)
        What each member's log posterior is multiplied by. They need not sum to 1.
    summary_ : DataFrame
        Each member's weight, its share of all the weight, and its own held-out error rate.
    classes_, priors_, categories_ : as in every classifier.

    Examples
    --------
    >>> from stableqda import DiscriminantBlend, load_dataset
    >>> blend = DiscriminantBlend().fit(*load_dataset("default"))
    >>> list(blend.summary_)
    ['weight', 'share', 'held-out error']
    """

    model_: Blend

    def __init__(
        self,
        cv: Any = 5,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.cv, self.random_state, self.n_jobs = cv, random_state, n_jobs

    @property
    def members_(self) -> tuple[str, ...]:
        return self.model_.names

    @property
    def weights_(self) -> Floats:
        return self.model_.weights

    @property
    def summary_(self) -> pd.DataFrame:
        weights, errors = self.weights_, self.model_.errors
        columns = {"weight": weights, "share": weights / weights.sum(), "held-out error": errors}
        return pd.DataFrame(columns, pd.Index(self.members_, name="member"))

    def _fit_model(self, training: TrainingSet) -> Blend:
        seed = self._seed()
        return fit_blend_to(training, self._splits(training, seed), seed, self._map)
