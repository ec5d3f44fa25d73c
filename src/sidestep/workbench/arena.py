"""The one simulated robot that the user watches, moving in real time."""

import math
import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sidestep.errors import SidestepError
from sidestep.robot.robot import Robot
from sidestep.sim.fleet import Fleet
from sidestep.sim.motion import put
from sidestep.world.world import World

Pose = tuple[float, float, float]
_RINGS, _SPOKES = 24, 12  # of places tried around a start that is taken


class Arena:
    """A step is simulated at once and then shown over its period, during which the robot is `busy`."""

    def __init__(self, robot: Robot, world: World, pose: Pose | None = None) -> None:
        self.fleet = _near(robot, world, pose or world.start)
        self.world, self.readings = self.fleet.worlds[0], self.fleet.sense()[0]
        self._before, self._readings_before, self._began, self.ends = self.pose, self.readings, 0.0, 0.0

    @property
    def pose(self) -> Pose:
        x, y, heading = self.fleet.poses[0].tolist()
        return x, y, heading

    @property
    def busy(self) -> bool:
        return time.monotonic() < self.ends

    def step(self, command: ArrayLike, pace: float = 1.0) -> None:
        self._begin(pace)
        self.fleet.drive(command)
        self.readings = self.fleet.sense()[0]

    def glide(self, pose: ArrayLike, readings: Any, touching: bool, pace: float = 1.0) -> None:
        """A step of a recorded run."""
        self._begin(pace)
        self._put(np.asarray(pose))
        self.readings, self.fleet.state["touches"] = readings, touching

    def cut_short(self) -> None:
        """End the step where the user sees the robot now, so that a new key acts at once."""
        if self.busy and not self.fleet.touching[0]:
            change = np.subtract(self.pose, self._before)
            change[2] = math.remainder(change[2], math.tau)
            self._put(self._before + change * (time.monotonic() - self._began) / (self.ends - self._began))
            self.readings = self.fleet.sense()[0]
        self.ends = 0.0

    def frame(self) -> dict[str, Any]:
        """Where the robot is going and how long that takes, with its readings at both ends."""
        moving = self.busy
        return {
            "poses": [self._before if moving else self.pose, self.pose],
            "readings": [(self._readings_before if moving else self.readings).tolist(), self.readings.tolist()],
            "seconds": max(0.0, self.ends - time.monotonic()),
            "touching": bool(self.fleet.touching[0]),
        }

    def _begin(self, pace: float) -> None:
        self._before, self._readings_before, self._began = self.pose, self.readings, time.monotonic()
        self.ends = self._began + self.fleet.robot.body.period / pace

    def _put(self, pose: Any) -> None:
        x, y = pose[:2] - self.fleet.centres[0]
        put(self.fleet.state, x, y, pose[2:])


def _near(robot: Robot, world: World, pose: Pose) -> Fleet:
    """The robot at the free place nearest to `pose`, within the world's bounds."""
    (left, bottom, right, top), radius = world.bounds, robot.body.radius
    for ring in range(_RINGS):
        for angle in np.linspace(0, math.tau, _SPOKES if ring else 1, endpoint=False).tolist():
            x, y = pose[0] + ring * radius / 2 * math.cos(angle), pose[1] + ring * radius / 2 * math.sin(angle)
            try:
                start = min(max(x, left), right), min(max(y, bottom), top), pose[2]
                if start[:2] == (x, y) or len(world.shapes) == 0:
                    return Fleet(robot, world.changed(start=start))
            except SidestepError:
                continue
    raise SidestepError("There is no room for the robot there. Choose a freer place.")
