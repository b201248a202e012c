"""The ten lessons and the challenges, in the order of the lecture."""

from stableqda.lessons.course import (
    challenges,
    crossed,
    far_point,
    few_rows,
    lda,
    losing,
    qda,
    real_data,
    stable_laws,
    wrong_estimate,
    wrong_model,
)
from stableqda.lessons.step import Lecture

_NUMBERED = (
    far_point, lda, qda, few_rows, stable_laws,
    wrong_model, wrong_estimate, crossed, losing, real_data,
)  # fmt: skip
_LESSONS = tuple(
    module.LESSON._replace(title=f"{place}. {module.LESSON.title}")
    for place, module in enumerate(_NUMBERED, 1)
)
LECTURES = (Lecture("The lecture", _LESSONS), Lecture("Practice", (challenges.LESSON,)))
COURSE = tuple(lesson for lecture in LECTURES for lesson in lecture.lessons)
STEPS = {lesson.key(step): step for lesson in COURSE for step in lesson.steps}
