"""A text file as columns of numbers or words."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sidestep.errors import SidestepError
from sidestep.examples.csvfile import unguarded
from sidestep.examples.rows import MOST_ROWS
from sidestep.files import PathLike, read_text
from sidestep.importers import dialect
from sidestep.importers.dialect import MISSING, Line, Start
from sidestep.robot.layout import MOST_CHANNELS

MOST_MEGABYTES = 500
MOST_COLUMNS = MOST_CHANNELS + 100
SAMPLE_CELLS = 30_000
BATCH_CELLS = 1_000_000
BETWEEN = "\x1f"  # ASCII's unit separator, which parts cells on their way to pandas
BIT_MASK = re.compile(r"[01]{8,}")


@dataclass(eq=False)
class Column:
    number: int  # from 1
    name: str  # empty without a header
    values: NDArray[Any]  # float64 with NaN for an empty cell, or str objects
    stray: tuple[int, str] | None = None  # the line and text of the first word among numbers

    @property
    def numeric(self) -> bool:
        return self.values.dtype != object

    def __str__(self) -> str:
        return self.name or f"column {self.number}"

    def numbers(self) -> NDArray[np.float64]:
        """Its values, for a caller that will use them. A word in a column that is left out does no harm."""
        if self.stray:
            line, word = self.stray
            raise SidestepError(
                f"Line {line} has {word[:40]!r} in {self}, which holds numbers. Correct it or delete the row."
            )
        if not self.numeric:
            raise SidestepError(
                f"{self} holds text, such as {max(self.values[:100])[:40]!r}, where numbers are needed. "
                "Write plain numbers there, or choose other columns."
            )
        return self.values


@dataclass
class Table:
    columns: list[Column]
    lines: NDArray[np.int64]  # each row's line in the file
    has_header: bool
    notes: list[str]


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Start any error with the name of the file."""
    try:
        yield
    except SidestepError as error:
        raise SidestepError(f"{path}: {error}") from None


def read_table(path: PathLike) -> Table:
    text = read_text(path, "a table", MOST_MEGABYTES)
    with naming(path):
        if "\0" in text or BETWEEN in text:
            raise SidestepError("It is not a text table. Save it as CSV in UTF-8.")
        if text.count("\n") > MOST_ROWS + 1:
            raise SidestepError(f"It has over {MOST_ROWS:,} lines, which is the limit. Use a part of it.")
        lines = text.split("\n")
        del text
        return _parse(lines)


def _parse(lines: list[str]) -> Table:
    separator = dialect.find_separator(lines)
    widest = max(line.count(separator) + 1 for line in lines[:100])
    if separator != " " and widest > MOST_COLUMNS:
        raise SidestepError(f"It has {widest:,} columns; the limit is {MOST_COLUMNS:,}. Use fewer.")
    size = max(50, SAMPLE_CELLS // widest)
    top = dialect.stripped(islice(dialect.split(lines, separator), size))
    start = dialect.find_start(top)
    if start.width > MOST_COLUMNS:
        raise SidestepError(f"It has {start.width:,} columns; the limit is {MOST_COLUMNS:,}. Use fewer.")
    names = _names(start)

    numbers, rows = _rows(dialect.split(lines, separator), start)
    lines.clear()  # a large log is held as text only once
    spread = [*range(min(size // 2, len(rows))), *range(size // 2, len(rows), 1 + 2 * len(rows) // size)]
    sample = dialect.stripped(Line(numbers[row], rows[row].split(BETWEEN)) for row in spread)
    mark = dialect.find_decimal_mark(sample, separator)
    numeric = [_holds_numbers(cells) for cells in zip(*(line.cells for line in sample), strict=True)]
    columns = _columns(rows, numbers, names, numeric, mark)

    notes = []
    if titles := [line for line in top if line.number < start.first and line != start.header]:
        shown = " ".join(filter(None, titles[0].cells))[:40]
        notes.append(f"Skipped {len(titles)} line(s) above the rows, from line {titles[0].number}: {shown!r}.")
    if mark == ",":
        notes.append("Read commas in numbers as decimal marks.")
    return Table(columns, np.array(numbers), start.header is not None, notes)


def _names(start: Start) -> list[str]:
    if not start.header:
        return [""] * start.width
    names = [unguarded(" ".join(cell.split())) for cell in start.header.cells[: start.width]]
    names[0] = names[0].lstrip("#% ")  # NumPy and rostopic mark their headers so
    uses = Counter(names)
    return [f"{name} ({place})" if name and uses[name] > 1 else name for place, name in enumerate(names, 1)]


def _rows(lines: Iterator[Line], start: Start) -> tuple[list[int], list[str]]:
    """Each row's line number and cells. Pandas would pad a short row in silence, so they are counted here."""
    header = start.header.cells if start.header else [None]
    numbers, rows = [], []
    for line in lines:
        number, cells = line
        if number < start.first or (cells[0][:1] == "#" and dialect.is_comment(line)):
            continue
        if cells[0].strip() == header[0] and [cell.strip() for cell in cells] == header:
            continue  # a logger that restarts writes its header again
        if len(cells) < start.width or any(map(str.strip, cells[start.width :])):
            raise SidestepError(
                f"Line {number} has {len(cells)} cell(s) where the table has {start.width}. "
                "Correct or delete it; tables of different shapes belong in separate files."
            )
        numbers.append(number)
        rows.append(BETWEEN.join(cells[: start.width]).replace("\n", " "))
    if not rows:
        raise SidestepError("It has a header but no rows. Add one example a row.")
    return numbers, rows


def _holds_numbers(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    if present and all(map(BIT_MASK.fullmatch, present)) and min(present).startswith("0"):
        return False
    # A sensor that often prints "error" is still a sensor, and must not pass for the label.
    return 4 * sum(map(dialect.is_number, present)) >= len(present)


def _columns(rows: list[str], lines: list[int], names: list[str], numeric: list[bool], mark: str) -> list[Column]:
    columns = [
        Column(place + 1, name, np.empty(len(rows), np.float64 if numeric[place] else object))
        for place, name in enumerate(names)
    ]
    missing: dict[Any, list[str]] = {place: list(MISSING) for place in range(len(names)) if numeric[place]}
    step = max(1, BATCH_CELLS // len(names))
    for first in range(0, len(rows), step):
        frame = pd.read_csv(
            io.BytesIO("\n".join([*rows[first : first + step], ""]).encode()),
            sep=BETWEEN,
            header=None,
            decimal=mark,
            quoting=csv.QUOTE_NONE,
            dtype={place: object for place in range(len(names)) if not numeric[place]},
            keep_default_na=False,
            na_values=missing,
            skip_blank_lines=False,
            low_memory=False,
        )
        for column, (_, cells) in zip(columns, frame.items(), strict=True):
            values = cells.to_numpy()
            if not column.numeric:
                codes, words = pd.factorize(values)  # so that equal labels share one object
                values = np.array([word.strip() for word in words], object)[codes]
            elif values.dtype == object:
                values = np.array(_mended(values, mark, column, lines[first : first + step]))
            column.values[first : first + step] = values
    return columns


def _mended(cells: NDArray[Any], mark: str, column: Column, lines: list[int]) -> list[float]:
    """The slow way, for a stretch of numbers in which pandas met something else."""
    values = []
    for line, cell in zip(lines, cells.tolist(), strict=True):
        text = str(cell).strip()
        text = dialect.TRUTHS.get(text.lower(), text)
        if dialect.NUMBER.fullmatch(text) and ("," if mark == "." else ".") not in text:
            values.append(float(text.replace(",", ".").replace("\u2212", "-")))
        else:
            values.append(np.nan)
            if text not in MISSING:
                column.stray = column.stray or (line, text)
    return values
