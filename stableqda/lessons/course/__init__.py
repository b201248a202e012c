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

_NUMBERED = (
    far_point, lda, qda, few_rows, stable_laws,
    wrong_model, wrong_estimate, crossed, losing, real_data,
)  # fmt: skip
COURSE = (
    *(
        module.LESSON._replace(title=f"{place}. {module.LESSON.title}")
        for place, module in enumerate(_NUMBERED, 1)
    ),
    challenges.LESSON,
)
