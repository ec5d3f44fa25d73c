"""Two of a brain's inputs as a plane: where the examples lie on it, what is decided where, and the way back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidestep.brains.brain import Brain
from sidestep.brains.features import Features
from sidestep.brains.moves import pasts_of
from sidestep.brains.shown import Shown
from sidestep.robot.robot import Robot
from sidestep.teaching.recipe import farther
from sidestep.workbench.pupil import Lesson, nearest_actions

CELLS = 56  # along each side of the decision map
MOST_POINTS = 2500
_CURVE_POINTS = 60


def rounded(array: Any) -> Any:
    return np.nan_to_num(np.asarray(array, np.float64), posinf=1e30, neginf=-1e30).round(4).tolist()


class Plane:
    """`margin` is the caution, in metres: the learner takes the examples to be that much farther."""

    def __init__(self, robot: Robot, features: Features, lesson: Lesson, margin: float, axes: tuple[int, int]) -> None:
        self.robot, self.features, self.lesson, self.margin = robot, features, lesson, margin
        self.axes = [min(axis, len(features.names) - 1) for axis in axes]
        reaches, self.inputs = robot.layout.reaches, self._as_learned(lesson.shown.readings)
        ends = self._of(np.float32([np.where(reaches > 0, 1e-3, 0), np.where(reaches > 0, reaches, 1)]))  # type: ignore[arg-type]
        low, high = ends.min(axis=0), np.where(self._is_pooled, 1, ends.max(axis=0))
        _, _, memory, unrest = features.tables
        past = len(features.tables.inputs)
        low[past : past + 1], high[past : past + 1], high[past + 1 :] = -memory, memory, unrest
        self.spans = np.column_stack([low, np.maximum(high, low + 1e-3)])

    @property
    def _is_pooled(self) -> NDArray[np.bool_]:
        highest = self.features.tables.inputs["highest"] != 0
        return np.pad(highest, (0, len(self.features.names) - len(highest)))

    def _of(self, readings: NDArray[np.float32]) -> NDArray[np.float32]:
        return self.features(readings, pasts_of(np.zeros(len(readings), np.float32)))

    def _as_learned(self, readings: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._of(farther(readings, self.robot.layout.reaches, self.margin))

    def points(self, marked: list[int], mirrored: Shown | None) -> dict[str, Any]:
        """An even sample of the examples, with the latest and the marked ones, and of their mirror images."""
        rows = self.lesson.shown.rows
        ids, order = self.lesson.ids[rows], np.arange(len(rows))
        sample = (order % (1 + len(rows) // MOST_POINTS) == 0) | (order >= len(rows) - 50) | np.isin(ids, marked[:300])
        x, y = rounded(self.inputs[sample][:, self.axes].T)
        drawn: dict[str, Any] = {
            "ids": ids[sample].tolist(),
            "x": x,
            "y": y,
            "labels": self.lesson.labels[rows][sample].tolist(),
        }
        if mirrored:
            x, y = rounded(self._as_learned(mirrored.readings[sample])[:, self.axes].T)
            drawn["images"] = {
                "x": x,
                "y": y,
                "labels": nearest_actions(self.robot, mirrored.commands[sample]).tolist(),
            }
        return drawn | {"names": self.features.names, "axes": self.axes, "spans": rounded(self.spans)}

    def decisions(self, brain: Brain, present: NDArray[np.float32]) -> dict[str, Any]:
        """The map over the two axes, and the outputs along the first, with the other inputs as they are now."""
        across, up = self.axes
        grid, line = np.tile(present, (CELLS, CELLS, 1)), np.tile(present, (_CURVE_POINTS, 1))
        middles = (np.arange(CELLS) + 0.5) / CELLS
        grid[:, :, up] = np.interp(middles, (0, 1), self.spans[up])[:, None]
        grid[:, :, across] = np.interp(middles, (0, 1), self.spans[across])
        line[:, across] = np.interp(np.linspace(0, 1, _CURVE_POINTS), (0, 1), self.spans[across])
        cells = labels_of(brain, brain.learner.outputs(grid.reshape(CELLS * CELLS, -1)))
        curves = rounded(brain.learner.outputs(line).T)
        return {"cells": cells.tolist(), "side": CELLS, "curves": curves, "outputs": brain.classes or brain.layout.axes}

    def readings_at(self, readings: NDArray[np.float32], place: tuple[float, float]) -> NDArray[np.float32]:
        """An example's readings, changed as little as will put it at `place`."""
        reaches, (specs, terms, *_) = self.robot.layout.reaches, self.features.tables
        margins = np.where(reaches > 0, self.margin, 0)
        seen = np.where((reaches == 0) | ((readings > 0) & (readings < reaches)), readings + margins, reaches)
        settled: set[int] = set()
        # The lower first: a sensor that both inputs share must not be raised above either.
        for value, axis in sorted(zip(place, self.axes, strict=True)):
            if axis >= len(specs):
                continue
            own = terms[specs[axis]["first"] : specs[axis]["last"]]
            channels, wanted = own["channel"], (value - own["offset"]) / own["gain"]
            parts = seen[channels] * own["gain"] + own["offset"]
            if specs[axis]["highest"]:
                wanted = wanted if value > 0 else own["reach"]
                free = np.where(np.isin(channels, list(settled)), -np.inf, parts)
                moved = (parts > value) | ((np.arange(len(own)) == free.argmax()) & (value > parts.max()))
                channels, wanted = channels[moved], wanted[moved]
            seen[channels] = wanted
            settled |= set(own["channel"].tolist())
        far = (reaches > 0) & (seen >= reaches)
        return np.where(far, reaches, np.maximum(seen - margins, 1e-3 * (reaches > 0))).astype(np.float32)


def labels_of(brain: Brain, outputs: NDArray[np.float32]) -> NDArray[np.int64]:
    """For rows of a learner's outputs, the place in the robot's list of the action that each is most like."""
    assert brain.robot
    if not brain.classes:
        return nearest_actions(brain.robot, np.nan_to_num(outputs))
    if brain.speeds is not None:
        return nearest_actions(brain.robot, brain.speeds)[outputs.argmax(axis=1)]
    return np.array([list(brain.robot.actions).index(name) for name in brain.classes])[outputs.argmax(axis=1)]
