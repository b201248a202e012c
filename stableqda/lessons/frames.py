"""What a step shows for one scene: on the page, as a figure to save, and in a handout."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stableqda.errors import InputError
from stableqda.lessons.step import Step, StepScene
from stableqda.lessons.texts import text_parts
from stableqda.live import Line
from stableqda.live.charts import Size, chart_payload, chart_svg
from stableqda.live.figure import figure_svg
from stableqda.live.wire import frame_payload

_USUAL_SIZE = Size()
_OF_THE_PANELS = ("points", "codes", "outside", "lines", "panels", "notes", "legend")


def step_frame(
    step: Step, scene: StepScene, guess: str | None = None, size: Size = _USUAL_SIZE
) -> dict[str, Any]:
    """The live view's frame, with the step's own numbers, curves and chart."""
    fitted = not scene.failures  # otherwise a card says why, and there is nothing to compute from
    frame = frame_payload(scene, _lines(step, scene))
    finding = step.finding(scene) if step.finding and fitted else ""
    if step.guess and guess:
        finding = step.guess.reply(scene, guess)
    if bare := _is_bare(step, guess):
        frame["panels"] = [panel | {"regions": None, "lines": []} for panel in frame["panels"]]
        frame |= {"notes": [], "legend": frame["legend"][1:]}
    if not step.panels:
        frame |= dict.fromkeys(_OF_THE_PANELS, ())
    if not (step.editable and step.reshapes):
        frame["handles"] = [
            each | {"spots": each["spots"][:1], "ring": ""} for each in frame["handles"]
        ]
    if step.settings.probe and not step.terms:
        frame["cards"] = [card | {"terms": None} for card in frame["cards"]]
    inspected = scene.settings.probe if step.settings.probe else ()
    return frame | {
        "values": frame["values"] | dict(scene.knobs),
        "bare": bare or bool(step.guess),
        "rows": _rows(step, scene),
        "chart": chart_payload(step.chart(scene), size) if step.chart and fitted else None,
        "finding": finding,
        "solved": bool(fitted and step.goal(scene)) if step.goal else None,
        "untouched": replace(scene.settings, probe=inspected, line=step.settings.line)
        == step.settings,
    }


def step_figure(step: Step, scene: StepScene, part: str, guess: str | None = None) -> str:
    """As SVG, the step's "chart", or the "figure" of its panels."""
    if part == "figure":
        return figure_svg(scene, _lines(step, scene), bare=_is_bare(step, guess))
    if step.chart is None or scene.failures:
        raise InputError("There is no chart to save.")
    return chart_svg(step.chart(scene))


def handout_page(step: Step, scene: StepScene) -> dict[str, Any]:
    """The step's figures and numbers, for paper. A vote's answer is not given away."""
    # The figure of the panels has the chart along a line in it already.
    charted = step.chart is not None and not (scene.failures or scene.settings.line)
    figures = [step_figure(step, scene, "chart")] if charted else []
    if step.panels:
        figures.insert(0, figure_svg(scene, _lines(step, scene), _is_bare(step, None), small=True))
    return {
        "figures": figures,
        "rows": _rows(step, scene),
        "finding": step.finding(scene) if step.finding and not scene.failures else "",
    }


def _rows(step: Step, scene: StepScene) -> list[dict[str, Any]]:
    rows = [] if scene.failures else step.formula.rows(scene)
    return [
        {
            "working": row[0],
            "result": row[1],
            "symbols": text_parts(row[2]) if len(row) > 2 else None,
        }
        for row in rows
    ]


def _lines(step: Step, scene: StepScene) -> Sequence[Line]:
    return step.lines(scene) if step.lines and not scene.failures else ()


def _is_bare(step: Step, guess: str | None) -> bool:
    return step.plain or bool(step.guess and not guess)
