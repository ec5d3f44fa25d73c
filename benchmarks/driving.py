"""How well `pi` drives after a minute of showing, with default settings, in sealed rooms."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import sidestep as ss
from benchmarks.measure import Figure
from sidestep.teaching.teachers import TEACHERS
from sidestep.teaching.training import TEACH_NOTHING
from sidestep.world.rooms import board_rooms

SEEDS = range(1000, 1010)  # each gives a demonstration and its own 200 rooms
UCI = "WALL_FOLLOWING_LOG"  # names sensor_readings_24.csv, of the UCI Wall-Following Robot Navigation data


def spread(name: str, values: list[float], least: float | None = None, most: float | None = None) -> Figure:
    return Figure(name, float(np.mean(values)), "{:.1%}", least, most, f"{min(values):.1%} to {max(values):.1%}")


def both_brains(examples: ss.Examples) -> tuple[ss.Brain, ss.Brain]:
    taught = ss.train(examples)
    return taught, ss.practise(taught)


def figures() -> Iterator[Figure]:
    pi, rough, boards = ss.Robot.load("pi"), [], []
    for teacher in TEACHERS:
        reports, paces = [], []
        for seed in SEEDS:
            examples = ss.record(pi, 60, teacher, seed=seed)
            brains = both_brains(examples)
            reports.append([ss.exam(brain, seed=seed) for brain in brains])
            paces.append(np.abs(examples.commands.mean(axis=1)).mean() * pi.body.top_speed)
            rough.append(ss.exam(brains[1], seed=seed, mismatch=0.05, delay=0.1, noise=0.05).clean)
            boards.append(ss.exam(brains[1], board_rooms(pi, 200, seed)).clean)
        for stage, target, column in zip(("train", "practise"), (0.8, 0.99), zip(*reports, strict=True), strict=True):
            yield spread(f"{teacher}: clean after {stage}", [report.clean for report in column], target)
            speeds = [report.speed / pace for report, pace in zip(column, paces, strict=True)]
            yield spread(f"{teacher}: share of the teacher's speed", speeds, 0.8)
    yield spread("Practised, with 5% mismatch, 0.1 s delay, 5% noise", rough)
    yield spread("Practised, among inner walls of no thickness", boards)

    lessons = [(teacher, seed) for teacher in TEACHERS for seed in SEEDS[:2]]
    lefties = [both_brains(ss.record(pi, 60, teacher, "left", seed=seed)) for teacher, seed in lessons]
    for stage, brains in zip(("train", "practise"), zip(*lefties, strict=True), strict=True):
        yield spread(f"Left-only teachers: left turns after {stage}", [ss.exam(brain).left for brain in brains], 0.9)

    warnings.simplefilter("ignore", ss.SidestepWarning)
    muddled = [
        ss.train(shuffled(ss.record(pi, 60, teacher, seed=seed), seed)) for teacher in TEACHERS for seed in SEEDS
    ]
    yield spread("Shuffled commands: clean", [ss.exam(brain).clean for brain in muddled], most=0.05)
    yield Figure(
        "Shuffled commands: said to teach nothing",
        np.mean([TEACH_NOTHING in b.warnings for b in muddled]),
        "{:.0%}",
        1,
    )

    if Path(os.environ.get(UCI, "")).is_file():
        held_out = ss.train(ss.read_log(os.environ[UCI])).held_out
        yield Figure(
            "UCI log, 24 sensors: held out",
            held_out.share,
            "{:.1%}",
            0.98,
            detail=f"baseline {held_out.baseline:.1%}",
        )
    else:
        print(f"  Set {UCI} to the path of sensor_readings_24.csv to score the UCI log.")


def shuffled(examples: ss.Examples, seed: int) -> ss.Examples:
    muddled = ss.Examples(examples.robot)
    given = examples.actions if examples.named else examples.commands
    muddled.extend(examples.readings, np.random.default_rng(seed).permutation(given))
    return muddled
