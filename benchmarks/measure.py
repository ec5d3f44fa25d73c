"""Timing, and printing a figure beside its target."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    form: str  # how to write the value and its target, as "{:.1f}x"
    least: float | None = None
    most: float | None = None
    detail: str = ""

    @property
    def holds(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        limits = ((">=", self.least), ("<=", self.most))
        target = " ".join(f"{sign} {self.form.format(limit)}" for sign, limit in limits if limit is not None)
        verdict = ("ok" if self.holds else "MISS") if target else ""
        return f"  {self.name:54} {self.form.format(self.value):>9}  {target:11} {verdict:4} {self.detail}"


def seconds(work: Callable[[], object], calls: int = 1) -> float:
    """For one call, as the mean of `calls`."""
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def side_by_side(*works: Callable[[], object], calls: int = 1, rounds: int = 5) -> list[float]:
    """The median seconds a call of each, warmed up, and timed in turns so that all meet the same machine."""
    for work in works:
        work()
    timings = [[seconds(work, calls) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def run(part: str, pinned: bool) -> None:
    if pinned and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    missed = False
    for figure in import_module(f"benchmarks.{part}").figures():
        print(figure, flush=True)
        missed |= not figure.holds
    sys.exit(int(missed))
