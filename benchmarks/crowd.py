"""A bystander in the Playground, while a hall of students opens the heaviest lesson step."""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np

from benchmarks.browser import Server, streamlit_server
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor
from stableqda.lessons.course import STEPS
from stableqda.live import to_link

HEAVY_STEP = "few-rows/map"


def bystander(server: Server, changes: int = 30) -> list[str]:
    """Milliseconds to open the page, and the median and the worst of the frames after it."""
    start = time.perf_counter()
    with closing(Visitor(server)) as visitor:
        opening = time.perf_counter() - start
        times = [visitor.change(seed=seed) for seed in range(changes)]
    return [f"{1000 * each:.0f}" for each in (opening, np.median(times), max(times))]


def rows(server: Server, students: int) -> Iterator[list[str]]:
    bystander(server)  # the first visit loads the page's modules
    yield ["Alone", *bystander(server), ""]
    with ExitStack() as hall:
        seated = [hall.enter_context(closing(Visitor(server, "lessons"))) for _ in range(students)]
        start = time.perf_counter()
        for seed, student in enumerate(seated, 1):
            student.send(
                step=HEAVY_STEP, link=to_link(replace(STEPS[HEAVY_STEP].settings, seed=seed))
            )
        meanwhile = bystander(server)
        assert all(student.reply()["answer"]["chart"] for student in seated)
        yield [f"Beside {students} students", *meanwhile, f"{time.perf_counter() - start:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=120)
    students = parser.parse_args().students
    header = ["", "opening, ms", "median frame, ms", "worst frame, ms", "last student served, s"]
    with streamlit_server() as server:
        print_table(header, rows(server, students))


if __name__ == "__main__":
    main()
