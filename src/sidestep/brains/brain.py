"""A brain: features, a fitted learner, and the robot that they are for."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sidestep.brains import brain_file
from sidestep.brains.features import Features
from sidestep.brains.learner import UNSURE, Learner
from sidestep.brains.mind import Mind, mind_of
from sidestep.brains.moves import NOT_SURE, Moves, conclude_rows, moves_of
from sidestep.brains.outside import Outside
from sidestep.brains.scores import HeldOut
from sidestep.brains.shown import Shown
from sidestep.brains.workings import Explanation, Neighbourhood, listed
from sidestep.errors import SidestepError
from sidestep.files import PathLike
from sidestep.robot.layout import Layout
from sidestep.robot.robot import Robot

Decision = str | NDArray[np.float32]


@dataclass(eq=False)
class Brain:
    """It decides on an action's name if it was shown names, and otherwise on one number for each axis.

    Its learner either gives those numbers itself, or chooses among `classes`: the actions' names or,
    where there are `speeds`, a few typical commands from the examples.
    """

    layout: Layout
    robot: Robot | None
    features: Features
    learner: Learner | Outside
    classes: list[str] = field(default_factory=list)
    speeds: NDArray[np.float32] | None = None  # (classes, axes)
    sources: NDArray[np.int64] | None = None  # for each row that neighbours remember, its example; ~row if mirrored
    shown: Shown | None = None  # enough of its examples for practice to keep to their style
    notes: list[str] = field(default_factory=list)  # what was chosen, and why
    warnings: list[str] = field(default_factory=list)  # what is wrong with its examples
    held_out: HeldOut | None = None
    clean: float | None = None  # share of clean runs in practice rooms that played no part in making it
    last_turn: float = field(default=0.0, init=False)

    def decide(self, readings: ArrayLike) -> Decision:
        """The decision for one row of readings, which the brain remembers until the next."""
        return self.predict(self._one_row(readings), fresh=False)[0]

    def predict(self, rows: ArrayLike, fresh: bool = True) -> Any:
        """Decisions for rows taken as one run: a list of names, or an array of numbers."""
        readings = self.layout.rows(rows)
        begins = (np.arange(len(readings)) == 0) & fresh
        outputs, choices, sides = self.follow(readings, begins, self.last_turn)
        if not fresh:
            self.last_turn = float(sides[-1])
        return self.decisions(outputs, choices)

    def reset(self) -> None:
        """Forget the last decision, as at the start of a run."""
        self.last_turn = 0.0

    def explain(self, readings: ArrayLike) -> Explanation:
        """Why it would decide as it does on these readings now. This leaves its memory as it is."""
        row = self._one_row(readings)
        inputs = self.features(row, np.float32([self.last_turn]))[0]
        outputs, choices, _ = self.follow(row, np.array([False]), self.last_turn)
        decision, workings = self.decisions(outputs, choices)[0], self.learner.explain(inputs)
        if not isinstance(workings, str):
            workings.input_names, workings.output_names = self.features.names, self.classes or list(self.layout.axes)
        if isinstance(workings, Neighbourhood) and self.sources is not None:
            rows = self.sources[workings.rows]
            workings.rows, workings.mirrored = np.maximum(rows, ~rows), rows < 0
        words = decision if isinstance(decision, str) else listed(self.layout.axes, decision)
        if self.speeds is not None and choices[0] != NOT_SURE:
            words = f"{self.classes[choices[0]]} ({words})"
        return Explanation(decision, words, dict(zip(self.features.names, inputs.tolist(), strict=True)), workings)

    def save(self, path: PathLike) -> None:
        brain_file.write(path, vars(self))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(**brain_file.read(path))

    def on(self, robot: Robot) -> Self:
        """The same brain in another robot, which must have the same sensors, axes and actions."""
        ours, theirs = self.layout, robot.layout
        missing = [] if self.speeds is not None else [name for name in self.classes if name not in robot.actions]
        if len(ours.channels) != len(theirs.channels) or (self.robot and self.robot.kinds != robot.kinds):
            problem = f"reads {ours.summary}, but {robot.name} has {theirs.summary}"
        elif missing:
            problem = f"chooses {missing[0]!r}, which is not an action of {robot.name}"
        elif (self.speeds is not None or not self.classes) and len(ours.axes) != len(theirs.axes):
            problem = f"drives {len(ours.axes)} axes, but {robot.name} has {len(theirs.axes)}"
        else:
            return replace(self, robot=robot)
        raise SidestepError(f"This brain {problem}. Train a brain on examples from that robot.")

    def needs_robot(self, to: str) -> Robot:
        if self.robot is None:
            raise SidestepError(
                f"This brain learned from a log with no robot, so it cannot {to}. "
                "Train it again with a robot file that says where the sensors sit (--robot)."
            )
        return self.robot

    @cached_property
    def moves(self) -> Moves:
        scripts: list[Any] = [[] for _ in self.classes]
        if self.robot:
            scripts = [self.robot.commands(name) for name in self.classes] if self.speeds is None else list(self.speeds[:, None])
        return moves_of(self.robot.body if self.robot else None, scripts)

    @property
    def mind(self) -> Mind:
        return mind_of(self.features, self.learner, self.moves)

    def outputs(self, readings: NDArray[np.float32], last_turns: NDArray[np.float32]) -> NDArray[np.float32]:
        return self.learner.outputs(self.features(readings, last_turns))

    def follow(self, readings: NDArray[np.float32], begins: NDArray[np.bool_], last_turn: float = 0.0) -> tuple[NDArray, ...]:
        """Outputs, choices and turns for rows in time order, each remembering the brain's own last decision."""
        if not self.features.remembers or len(readings) == 1:
            return self._concluded(self.outputs(readings, np.where(begins, 0, last_turn).astype(np.float32)))
        # The memory has three values: decide every row with each, then thread one path through them.
        count = len(readings)
        options = self._concluded(self.outputs(np.tile(readings, (3, 1)), np.repeat(np.float32([-1, 0, 1]), count)))
        sides, taken = options[2].tolist(), []
        for row, begin in enumerate(begins.tolist()):
            taken.append((1 if begin else int(last_turn) + 1) * count + row)
            last_turn = sides[taken[-1]]
        return tuple(option[taken] for option in options)

    def decisions(self, outputs: NDArray[np.float32], choices: NDArray[np.int64]) -> Any:
        """What `follow` found, as names or numbers. Unsure numbers are zeros: stand still."""
        if self.classes and self.speeds is None:
            return [UNSURE if choice == NOT_SURE else self.classes[choice] for choice in choices.tolist()]
        speeds = outputs if self.speeds is None else self.speeds[np.maximum(choices, 0)]
        return np.where((choices == NOT_SURE)[:, None], np.float32(0), speeds)

    def __str__(self) -> str:
        return "\n".join([*self.notes, *([str(self.held_out)] if self.held_out else []), *self.warnings])

    def __repr__(self) -> str:
        return f"<Brain for {self.robot.name if self.robot else 'a log'}: {self.learner!r} on {self.features.description}>"

    def _concluded(self, outputs: NDArray[np.float32]) -> tuple[NDArray, ...]:
        choices, sides = np.empty(len(outputs), np.int64), np.empty(len(outputs), np.float32)
        conclude_rows(self.moves, outputs, choices, sides)
        return outputs, choices, sides

    def _one_row(self, readings: ArrayLike) -> NDArray[np.float32]:
        rows = self.layout.rows(readings)
        if len(rows) != 1:
            raise SidestepError(f"Give one row of readings, not {len(rows)}. For many rows, use predict.")
        return rows
