"""The readers that the command line calls. Pandas is imported only when a table has to be read."""

import numpy as np
from numpy.typing import NDArray

from sidestep.errors import SidestepError
from sidestep.examples import csvfile, database
from sidestep.examples.store import Examples
from sidestep.files import PathLike, existing
from sidestep.robot.layout import Layout
from sidestep.robot.robot import Robot


def open_examples(
    path: PathLike, robot: Robot | None = None, inputs: str | None = None, target: str | None = None
) -> Examples:
    """A file of examples or a log, told apart by content, as a copy in memory."""
    if not database.is_sqlite(existing(path, "examples or a log", database.MOST_MEGABYTES)):
        return read_log(path, robot, inputs, target)
    if inputs is not None or target is not None:
        raise SidestepError(f"{path} holds examples, not a table of columns. Leave out --inputs and --target.")
    return Examples.load(path, robot)


def read_log(
    path: PathLike, robot: Robot | None = None, inputs: str | None = None, target: str | None = None
) -> Examples:
    """A text table with one example a row. The result's `notes` say how it was understood.

    `inputs` and `target` are column names, or numbers from 1, with commas and ranges: "3-6,9".
    """
    if inputs is None and target is None and csvfile.is_ours(existing(path, "a log", csvfile.MOST_MEGABYTES)):
        examples = Examples.load(path, robot)
        examples.notes = [f"Read {len(examples):,} rows of {len(examples.layout.names)} inputs, as saved."]
        if not examples.robot and examples.layout.axes:
            examples.notes.append("CSV does not say which robot it is from; give that with --robot.")
        return examples

    from sidestep.importers import convert, roles, table

    found = table.read_table(path)
    with table.naming(path):
        return convert.to_examples(found, roles.assign(found, robot, inputs, target), robot)


def read_rows(path: PathLike, layout: Layout) -> NDArray[np.float32]:
    """The readings in a text table, as (rows, channels) in the order of `layout`."""
    from sidestep.importers import readings, table

    found = table.read_table(path)
    with table.naming(path):
        return readings.gather(found, readings.find(found, layout), layout)
