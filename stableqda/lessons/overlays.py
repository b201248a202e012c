"""Extra curves on the live view's panels."""

from stableqda.lessons import readings as read
from stableqda.live import Line, Scene
from stableqda.live.plane.boundaries import DecisionMap, ellipses

CONTOUR_MASSES = (0.5, 0.8, 0.95)


def contours(scene: Scene) -> list[Line]:
    return [
        Line(ring, k, width=1.4, model=key)
        for key, outcome in scene.shown.items()
        for mass in CONTOUR_MASSES
        for k, ring in enumerate(ellipses(outcome.fit.model, mass))
    ]


def refit_boundaries(scene: Scene) -> list[Line]:
    viewport = scene.viewport
    return [
        Line(viewport.to_data(DecisionMap(model, viewport).boundary()), opacity=0.3, model=key)
        for key, outcome in scene.shown.items()
        for model in read.refits(scene).models(outcome.recipe.spec)
    ]
