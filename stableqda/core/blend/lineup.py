"""The members that a table is offered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from stableqda.core.blend.clusters import ROWS_PER_CLUSTER, ClusterRecipe, audition_clusters
from stableqda.core.blend.log_linear import audition_log_linear
from stableqda.core.blend.member import Audition, Material
from stableqda.core.blend.trees import audition_trees

Auditions = dict[str, Audition]

SCREENED = 10
FEW_COLUMNS = 4
_CLUSTERS = {
    "LDA": ClusterRecipe(0, shrinkage=0.01, most_columns=150),
    "one light-tailed ellipse": ClusterRecipe(1, shrinkage=0.02, pooling=0.3, degrees=100),
    "one heavy-tailed ellipse": ClusterRecipe(1, steps=3, shrinkage=0.02, pooling=0.3, degrees=2),
    "4 clusters": ClusterRecipe(4, starts=2, steps=2),
    "4 heavy-tailed clusters": ClusterRecipe(
        4, starts=2, steps=6, shrinkage=0.5, pooling=0.3, most_columns=FEW_COLUMNS, degrees=2
    ),
    "16 clusters": ClusterRecipe(16, starts=2),
    "4 clusters of normal scores": ClusterRecipe(4, normal=True, steps=1, screen=True),
    "16 clusters of normal scores": ClusterRecipe(16, normal=True),
    "48 clusters of normal scores": ClusterRecipe(48, normal=True, starts=2, pooling=0.5),
    f"LDA of the {SCREENED} most telling columns": ClusterRecipe(
        0, normal=True, shrinkage=0.3, most_columns=SCREENED, screen=True
    ),
}


def lineup(material: Material) -> list[Callable[[], Auditions]]:
    """Jobs that can run side by side, the longest first. Each auditions a member or two."""
    jobs = [partial(audition_trees, material), partial(_log_linear, material)]
    for name, recipe in _CLUSTERS.items():
        if _suits(recipe, material):
            jobs.append(partial(_clusters, material, name, recipe))
    return list(jobs)


def _suits(recipe: ClusterRecipe, material: Material) -> bool:
    if recipe.most_columns == SCREENED:
        return material.rows.bins.shape[1] > 2 * SCREENED
    if recipe.most_columns == FEW_COLUMNS and material.rows.bins.shape[1] > FEW_COLUMNS:
        return False  # its many steps pay only where the clusters can be placed precisely
    # With fewer rows it would only repeat the member with the next smaller number of clusters.
    return np.bincount(material.codes).max() >= ROWS_PER_CLUSTER * (recipe.clusters // 2)


def _clusters(material: Material, name: str, recipe: ClusterRecipe) -> Auditions:
    return {name: audition_clusters(material, recipe)}


def _log_linear(material: Material) -> Auditions:
    return {
        "columns one by one": audition_log_linear(material, pairs=False),
        "columns in pairs": audition_log_linear(material, pairs=True),
    }
