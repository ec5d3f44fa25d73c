"""The whole job at one go, and its picture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sidestep.progress import Listener
from sidestep.robot.robot import Robot
from sidestep.teaching import picture
from sidestep.teaching.examining import exam
from sidestep.teaching.practice import practise
from sidestep.teaching.report import Report
from sidestep.teaching.teachers import Demonstration, demonstrate
from sidestep.teaching.training import train

_ROOMS_DRAWN = 4


@dataclass(frozen=True)
class Demo:
    teacher: str
    rows: int
    chosen: str
    shown: Report
    practised: Report
    picture: Path

    def __str__(self) -> str:
        return (
            f"1. Shown: {self.rows} examples in 60 s, by the scripted {self.teacher} teacher.\n"
            f"2. Trained. {self.chosen}\n"
            f"   In sealed rooms: {self.shown.headline}.\n"
            f"3. Practised.\n"
            f"   In sealed rooms: {self.practised.headline}.\n"
            f"The examples and both brains are in {self.picture.parent}. Look at {self.picture}."
        )


def run_demo(folder: Path, teacher: str, seed: int, progress: Listener) -> Demo:
    lesson = demonstrate(Robot.load("pi"), teacher=teacher, seed=seed, progress=progress)
    lesson.examples.save(folder / "demo.examples")
    taught = train(lesson.examples, seed=seed, progress=progress)
    taught.save(folder / "shown.brain")
    better = practise(taught, seed, progress=progress)
    better.save(folder / "practised.brain")
    reports = [exam(brain, seed=seed, trace=True, progress=progress) for brain in (taught, better)]
    picture.save(_figure(lesson, *reports), folder / "demo.png")
    return Demo(teacher, len(lesson.examples), taught.notes[0], reports[0], reports[1], folder / "demo.png")


def _figure(lesson: Demonstration, shown: Report, practised: Report) -> Figure:
    """The lesson on the left; on the right, the same sealed rooms before and after practice."""
    figure = Figure(figsize=(13, 6.1), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(1, 2.05))[0]
    axes = left.subplots()
    picture.draw_world(axes, lesson.worlds[0])
    picture.draw_path(axes, lesson.poses, shown.robot.body.radius, picture.TAUGHT)
    axes.plot(*lesson.poses[:, :2].T, ".", color=picture.TAUGHT, markersize=3)
    picture.caption(axes, f"a scripted teacher; {len(lesson.examples)} examples, one a dot")
    left.suptitle("1. Show it for a minute", size=13, weight="bold", color=picture.INK)
    failed = {report.failures[0].run for report in (shown, practised) if report.failures}
    rooms = sorted([*failed, *(run for run in range(shown.runs) if run not in failed)][:_ROOMS_DRAWN])
    titles = ("2. It drives {:.1%} of {} unseen rooms cleanly", "3. After practice, {:.1%} of {}")
    for row, report, title in zip(
        np.ravel(right.subfigures(2, 1, squeeze=False)), (shown, practised), titles, strict=True
    ):
        row.suptitle(title.format(report.clean, report.runs), size=13, weight="bold", color=picture.INK)
        for axes, run in zip(row.subplots(1, _ROOMS_DRAWN), rooms, strict=True):
            picture.draw_runs(axes, report, [run])
    picture.add_key(figure, "Drawn: the first rooms of the exam, and the first that each brain failed")
    return figure
