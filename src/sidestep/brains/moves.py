"""How a learner's outputs become what the robot does, and what the brain remembers of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidestep.compute.kernel import inner, kernel
from sidestep.robot.body import Body

SPEEDS, NOT_SURE = -1, -2  # what `conclude` gives in place of a class
TURNING = 0.15  # a command whose turn (-1..1) is larger than this counts as a turn


class Moves(NamedTuple):
    script: NDArray[np.float32]  # (periods, 3): each class's commands, one class after another
    starts: NDArray[np.int64]  # where each class starts in the script, and the end; just [0] for speeds
    sides: NDArray[np.float32]  # each class's turn: 1 left, -1 right, 0 neither
    turn_mix: NDArray[np.float32]  # what each axis of a command adds to its turn


def side_of(turns: NDArray[np.floating]) -> NDArray[np.float32]:
    return (np.sign(turns) * (np.abs(turns) > TURNING)).astype(np.float32)


def moves_of(body: Body | None, scripts: Sequence[Sequence[Sequence[float]]]) -> Moves:
    """`scripts` has, for each class, one command a period. With no body, nothing counts as a turn."""
    turn_mix = np.zeros(0, np.float32) if body is None else body.mixing[2].astype(np.float32)
    starts = np.cumsum([0, *map(len, scripts)], dtype=np.int64)
    script = np.zeros((starts[-1], 3), np.float32)
    turns = np.zeros(len(scripts))
    for index, commands in enumerate(scripts if body else ()):
        script[starts[index] : starts[index + 1], : len(turn_mix)] = commands
        turns[index] = np.mean(commands, axis=0) @ turn_mix
    return Moves(script, starts, side_of(turns), turn_mix)


@inner
def conclude(moves: Moves, outputs: NDArray) -> tuple[int, float]:
    """The winning class, or SPEEDS (which are clipped in place) or NOT_SURE; and which way that turns."""
    if math.isnan(outputs[0]):
        return NOT_SURE, 0.0
    if len(moves.sides) > 0:
        best = 0
        for choice in range(1, len(moves.sides)):
            if outputs[choice] > outputs[best]:
                best = choice
        return best, moves.sides[best]
    turn = np.float32(0)
    for axis in range(len(moves.turn_mix)):
        outputs[axis] = min(max(outputs[axis], -1), 1)
        turn += outputs[axis] * moves.turn_mix[axis]
    return SPEEDS, math.copysign(1.0, turn) if abs(turn) > TURNING else 0.0


@kernel
def conclude_rows(moves: Moves, outputs: NDArray, choices: NDArray, sides: NDArray) -> None:
    for row in range(len(outputs)):
        choices[row], sides[row] = conclude(moves, outputs[row])
