"""A table whose columns have their roles, as examples, with notes on all that was decided."""

from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sidestep.errors import SidestepError
from sidestep.examples.csvfile import unguarded
from sidestep.examples.rows import LARGEST_COMMAND, LONGEST_LABEL
from sidestep.examples.store import Examples
from sidestep.importers import kinds
from sidestep.importers.readings import channel_names, gather
from sidestep.importers.roles import Roles
from sidestep.importers.selection import listed, plain
from sidestep.importers.table import Column, Table
from sidestep.robot.layout import Layout
from sidestep.robot.robot import Robot

MOST_LABELS = 256
SECONDS_IN = {
    "s": 1,
    "sec": 1,
    "secs": 1,
    "seconds": 1,
    "ms": 1e-3,
    "millis": 1e-3,
    "micros": 1e-6,
    "ns": 1e-9,
}


def to_examples(table: Table, roles: Roles, robot: Robot | None) -> Examples:
    notes = list(table.notes)
    answers: NDArray[np.generic]
    if labelled := _is_label(roles.target):
        answers = _labels(table, roles.target[0], robot, notes)
        target = f"{len(pd.unique(answers))} label(s) in {roles.target[0]}"
    else:
        answers = _commands(table, roles.target, robot)
        target = f"the numbers in {listed(roles.target)}"
    layout = robot.layout if robot else _layout(table, roles.inputs, [] if labelled else roles.target, notes)
    readings = gather(table, roles.inputs, layout)
    if robot:
        _check_metres(readings, robot)
        if [plain(column.name) for column in roles.inputs] != [plain(name) for name in layout.names]:
            notes.append(f"Took the inputs to be in the order of {robot.name}'s sensors.")

    examples = Examples(robot or layout)
    examples.extend(readings, answers, _episodes(roles), _times(roles))
    reasons = defaultdict(list)
    for column, reason in roles.left_out.items():
        reasons[reason].append(column)
    examples.notes = [
        f"Read {len(readings):,} rows: {len(roles.inputs)} input(s) ({listed(roles.inputs)}) and {target}.",
        *(f"Left out {listed(columns)}: {reason}." for reason, columns in reasons.items()),
        *notes,
    ]
    return examples


def _is_label(target: list[Column]) -> bool:
    """One column of text, or of a few whole numbers that are not a motor's."""
    column = target[0]
    if len(target) > 1 or not column.numeric:
        return len(target) == 1
    return kinds.holds_codes(column) and (kinds.is_named_label(column) or not kinds.is_motor(column))


def _labels(table: Table, column: Column, robot: Robot | None, notes: list[str]) -> NDArray[np.object_]:
    codes, found = pd.factorize(column.numbers() if column.numeric else column.values, use_na_sentinel=False)
    if len(found) > 10 * MOST_LABELS or len(found) == len(codes) > 2 * kinds.ENOUGH_TO_JUDGE:
        raise _too_many(column, len(found))
    if column.numeric:
        spellings = [str(int(value)) if np.isfinite(value) else "" for value in found]
    else:
        spellings = [" ".join(unguarded(label).split()) for label in found]

    # Of the ways that a label is spelt, the robot's own wins, and then the commonest.
    chosen = {plain(spellings[code]): spellings[code] for code in np.argsort(-np.bincount(codes), stable=True)[::-1]}
    actions = robot.actions if robot else {}
    chosen |= {plain(name): name for name in actions}
    labels = [spelling if spelling in actions else chosen[plain(spelling)] for spelling in spellings]
    if len(set(labels)) > MOST_LABELS:
        raise _too_many(column, len(set(labels)))
    for code, label in enumerate(labels):
        if not 0 < len(label) <= LONGEST_LABEL:
            problem = f"has {'too long a' if label else 'no'} label in {column}. Correct it or delete the row."
        elif robot and label not in actions:
            problem = (
                f"has the label {label!r}, but {robot.name}'s actions are {', '.join(actions)}. "
                "Rename it, add the action to the robot's file, or leave out --robot."
            )
        else:
            continue
        raise SidestepError(f"Line {table.lines[np.argmax(codes == code)]} {problem}")
    if merged := [f"{old!r} as {new!r}" for old, new in zip(spellings, labels, strict=True) if old != new]:
        notes.append(f"Read {', '.join(merged[:6])}{', ...' if len(merged) > 6 else ''}.")
    return np.array(labels, object)[codes]


def _too_many(column: Column, count: int) -> SidestepError:
    return SidestepError(
        f"{column} has {count:,} different values, too many for labels. Name the right column with --target."
    )


def _commands(table: Table, columns: list[Column], robot: Robot | None) -> NDArray[np.float64]:
    commands = np.column_stack([column.numbers() for column in columns])
    if robot and len(columns) != len(axes := robot.layout.axes):
        raise SidestepError(
            f"Its target has {len(columns)} column(s) ({listed(columns)}), but {robot.name} takes "
            f"{len(axes)} ({', '.join(axes)}). Choose them, in that order, with --target."
        )
    for row, place in np.argwhere(~np.isfinite(commands))[:1]:
        raise SidestepError(
            f"Line {table.lines[row]} has no usable number for {columns[place]}. Fill it in or delete it."
        )
    if robot:
        for row, place in np.argwhere(np.abs(commands) > LARGEST_COMMAND)[:1]:
            raise SidestepError(
                f"Line {table.lines[row]} has {commands[row, place]:g} for {columns[place]}, but a robot's "
                "commands run from -1 to 1. Divide them by the value for full speed, or leave out --robot."
            )
    return commands


def _layout(table: Table, inputs: list[Column], axes: list[Column], notes: list[str]) -> Layout:
    reaches = {}
    for column in inputs:
        seen = np.abs(column.numbers()) <= np.finfo(np.float32).max
        # Only a gap shows how this sensor says "nothing seen". Without one, its 0 may well mean touching.
        if not seen.all() and kinds.may_be_distance(column):
            reaches[column] = float(column.values[seen].max(initial=0)) or 1.0
    if reaches:
        notes.append(
            f"Took {listed(list(reaches))} for distances, where an empty cell, NaN, inf or 0 means "
            "nothing seen, and counts as the column's largest value."
        )
    if zeros := [c for c in inputs if c not in reaches and kinds.is_distance(c) and (c.values == 0).any()]:
        notes.append(f"Kept the zeros in {listed(zeros)} as distances. If they mean no echo, empty those cells.")
    names = channel_names(table, inputs)
    channels = [{"name": name, "reach": reaches.get(c)} for name, c in zip(names, inputs, strict=True)]
    return Layout.from_data({"channels": channels, "axes": [str(column) for column in axes]}, "Its inputs")


def _check_metres(readings: NDArray[np.float32], robot: Robot) -> None:
    """A log in centimetres would otherwise read as a robot that never saw anything."""
    reaches = robot.layout.reaches
    seen = np.isfinite(readings) & (readings > 0) & (reaches > 0)
    if (seen & (readings > 1.5 * reaches)).sum() > 0.9 * seen.sum():
        raise SidestepError(
            f"Nearly all its distances are beyond the range of {robot.name}'s sensors. "
            "Convert them to metres, or leave out --robot."
        )


def _episodes(roles: Roles) -> NDArray[np.int64] | None:
    """A new episode wherever an episode column changes."""
    marks = [pd.factorize(column.values)[0] for column in roles.left_out if kinds.is_episode(column)]
    if not marks:
        return None
    return np.concatenate([[0], np.diff(marks).any(axis=0).cumsum()])


def _times(roles: Roles) -> NDArray[np.float64] | None:
    """Seconds from the first clock whose unit is certain."""
    for column in filter(kinds.is_clock, roles.left_out):
        if not column.numeric:
            stamps = pd.to_datetime(pd.Series(column.values), format="ISO8601", errors="coerce", utc=True)
            times = (stamps - stamps.iloc[0]).dt.total_seconds().to_numpy()
        elif len(units := kinds.words(column) & SECONDS_IN.keys()) == 1:
            times = column.values * SECONDS_IN[units.pop()]
        else:
            continue
        if np.isfinite(times).all():
            return times.astype(np.float64)
    return None
