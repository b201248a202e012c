"""Two lectures, the classical methods and then heavy tails, and what is left for after class."""

from itertools import count

from stableqda.lessons.course import (
    challenges,
    crossed,
    far_point,
    few_rows,
    fisher,
    lda,
    losing,
    one_dimension,
    one_ellipse,
    qda,
    real_data,
    stable_laws,
    thresholds,
    wrong_estimate,
    wrong_model,
)
from stableqda.lessons.step import Lecture, Lesson

_places = count(1)


def _numbered(*lessons: Lesson) -> tuple[Lesson, ...]:
    return tuple(lesson._replace(title=f"{next(_places)}. {lesson.title}") for lesson in lessons)


LECTURES = (
    Lecture(
        "Lecture 1: The classical methods",
        _numbered(
            one_dimension.LESSON,
            lda.LESSON,
            thresholds.LESSON,
            qda.LESSON,
            few_rows.LESSON,
            fisher.LESSON,
        ),
    ),
    Lecture(
        "Lecture 2: Heavy tails",
        _numbered(
            far_point.LESSON,
            stable_laws.LESSON,
            wrong_model.LESSON,
            wrong_estimate.LESSON,
            losing.LESSON,
            one_ellipse.LESSON,
        ),
    ),
    Lecture("After class", (*_numbered(crossed.LESSON, real_data.LESSON), challenges.LESSON)),
)
COURSE = tuple(lesson for lecture in LECTURES for lesson in lecture.lessons)
STEPS = {lesson.key(step): step for lesson in COURSE for step in lesson.steps}
