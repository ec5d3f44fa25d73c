"""Starts taken from a few seconds before faults and near misses. A good driver seldom has either by chance."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidestep.robot.body import Body
from sidestep.sim.motion import STATE, put
from sidestep.teaching.runs import Runs

_KEPT = 300
_NEAR_MISS = 0.15  # radii of clearance
_EARLIER = 2.0, 6.0  # s
_HOPELESS = 0.9  # a start that this share of drivers fail is past saving, and teaches nothing


class Mishaps:
    def __init__(self, body: Body, chance: np.random.Generator) -> None:
        self.body, self.chance, self.starts = body, chance, np.zeros(0, STATE)

    def add(self, trips: Runs, which: NDArray[np.int64], failed: NDArray[np.bool_], fault_steps: NDArray[Any]) -> None:
        driven = np.arange(trips.path.shape[1]) < trips.drivers["steps"][which, None]
        clearances = np.where(driven, trips.path["clearance"][which], np.inf)
        worth_keeping = failed | (clearances.min(axis=1) < _NEAR_MISS * self.body.radius)
        earlier = (self.chance.uniform(*_EARLIER, len(which)) / self.body.period).astype(int)
        steps = np.maximum(np.where(failed, fault_steps, clearances.argmin(axis=1)) - earlier, 0)
        poses, starts = trips.path[which, steps][worth_keeping], trips.state[which][worth_keeping]
        put(starts, poses["x"], poses["y"], poses["heading"])
        self.starts = np.concatenate([starts, self.starts])[:_KEPT]

    def draw(self, most: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Some starts, and their places for `retire`."""
        drawn = self.chance.permutation(len(self.starts))[:most]
        return self.starts[drawn], drawn

    def retire(self, drawn: NDArray[np.int64], failing: NDArray[np.float64]) -> None:
        """Drop those just drawn that, by the share who failed them, are mastered or hopeless."""
        self.starts = np.delete(self.starts, drawn[(failing == 0) | (failing > _HOPELESS)])
