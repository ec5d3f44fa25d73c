"""The exam that reruns in practice rooms after each change, and its failures as replays."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidestep.brains.brain import Brain
from sidestep.progress import Listener
from sidestep.sim.fleet import Fleet
from sidestep.teaching import runs
from sidestep.teaching.examining import exam
from sidestep.teaching.report import Report
from sidestep.workbench.plane import rounded
from sidestep.world.rooms import practice_rooms
from sidestep.world.world import World

RUNS = 100
ROOMS_DRAWN = 12
_SEED = 1  # tuning and practice use 0, so these rooms do not flatter either
_LEAD_IN, _TAKE_OVER = 5.0, 1.6  # s before the fault at which a replay begins, and hands over


@dataclass(frozen=True)
class Replay:
    world: World
    poses: NDArray[np.float64]
    readings: NDArray[np.float32]
    pasts: NDArray[np.float32]  # the brain's, before each step
    touching: NDArray[np.bool_]
    steps: range
    take_over: int
    fault: int

    @property
    def crucial(self) -> slice:
        """The steps whose decisions led to the fault."""
        return slice(self.take_over, max(self.fault, self.steps.stop - 1, self.take_over + 1))


@dataclass(frozen=True)
class Results:
    summary: dict[str, Any]
    replays: dict[int, Replay]  # by run


def world_data(world: World) -> dict[str, Any]:
    shapes = [shape.to_data() | {"colour": shape.hex_colour} for shape in world.shapes]
    return {"shapes": shapes, "bounds": world.bounds, "light": world.light}


def score(report: Report) -> dict[str, Any]:
    return {"clean": report.clean, "interval": report.interval, "runs": report.runs}


def examine(brain: Brain, progress: Listener) -> Results:
    assert brain.robot
    rooms = practice_rooms(brain.robot, RUNS, _SEED)
    report = exam(brain, rooms, trace=True, progress=progress)
    assert report.poses is not None
    failures, period = {failure.run: failure for failure in report.failures}, brain.robot.body.period
    drawn = sorted(range(RUNS), key=lambda run: run not in failures)[:ROOMS_DRAWN]

    # The same runs again, this time keeping what was sensed.
    fleet, steps = Fleet(brain.robot, rooms), report.poses.shape[1]
    trips = runs.prepare(fleet, fleet.state[drawn], steps, keep_all=True)
    runs.drive(fleet, brain, trips)
    replays, tiles = {}, []
    for run, readings, path in zip(drawn, trips.readings, trips.path, strict=True):
        failure = failures.get(run)
        fault = min(round(failure.seconds / period), steps - 1) if failure else 0
        # A hit ends its story; any other fault has only begun, and a clean run is shown from its start.
        end = fault if failure and failure.kind == "hit" else fault + round(_LEAD_IN / period) * (1 if failure else 6)
        shown = range(max(0, fault - round(_LEAD_IN / period)), min(end + 1, steps))
        pasts = np.roll(brain.follow(readings, np.arange(steps) == 0).pasts, 1, axis=0)
        pasts[0] = 0
        touching, take_over = np.roll(path["clearance"] <= 0, 1), max(0, fault - round(_TAKE_OVER / period))
        replays[run] = Replay(rooms[run], report.poses[run], readings, pasts, touching, shown, take_over, fault)
        trail = report.poses[run, : shown.stop if failure else steps : 1 + steps // 400, :2]
        tiles.append(
            {
                "run": run,
                "world": world_data(rooms[run]),
                "path": rounded(trail),
                "failure": failure and asdict(failure),
            }
        )
    return Results(score(report) | {"rooms": tiles}, replays)
