"""The members that a table is offered."""

from collections.abc import Callable
from functools import partial

from stableqda.core.blend.clusters import ClusterRecipe, audition_clusters
from stableqda.core.blend.log_linear import audition_log_linear
from stableqda.core.blend.member import Audition, Material
from stableqda.core.blend.trees import audition_trees, grow_groves

_CLUSTERS = {
    "LDA": ClusterRecipe(0, shrinkage=0.01, most_columns=150),
    "one heavy-tailed ellipse": ClusterRecipe(1, steps=2, shrinkage=0.02, pooling=0.3),
    "4 clusters": ClusterRecipe(4, starts=2, steps=2),
    "16 clusters": ClusterRecipe(16, starts=2),
    "4 clusters of normal scores": ClusterRecipe(4, True, starts=2, steps=1, screen=True),
    "16 clusters of normal scores": ClusterRecipe(16, True, starts=2),
}


def lineup(material: Material) -> dict[str, Callable[[Material], Audition]]:
    members: dict[str, Callable[[Material], Audition]] = {
        name: partial(audition_clusters, recipe=recipe) for name, recipe in _CLUSTERS.items()
    }
    members["columns one by one"] = partial(audition_log_linear, pairs=False)
    members["columns in pairs"] = partial(audition_log_linear, pairs=True)
    members["density trees"] = lambda m: audition_trees(m, grow_groves(m), 0)
    return members
