"""What the columns of examples mean, whether they come from a robot or from somebody's log."""

from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from sidestep.errors import SidestepError
from sidestep.model import Model

MOST_CHANNELS = 20_000


class Channel(Model):
    """One number in a row of readings."""

    name: str
    # Only for range sensors: what "nothing seen" reads as. 0, inf, NaN and more than this all mean it.
    reach: float | None = Field(None, gt=0)


class Layout(Model):
    channels: Annotated[tuple[Channel, ...], Field(min_length=1, max_length=MOST_CHANNELS)]
    axes: tuple[str, ...] = ()  # names of a command's numbers; none in a log of labels

    @property
    def names(self) -> list[str]:
        return [channel.name for channel in self.channels]

    @property
    def summary(self) -> str:
        names = ", ".join(self.names[:8]) + (", ..." if len(self.channels) > 8 else "")
        return f"{len(self.channels)} reading{'s' * (len(self.channels) > 1)} ({names})"

    @property
    def reaches(self) -> NDArray[np.float32]:
        """Each channel's reach, or 0 where it is not a range sensor."""
        return np.array([channel.reach or 0 for channel in self.channels], np.float32)

    def rows(self, readings: ArrayLike) -> NDArray[np.float32]:
        """`readings`, one row or many, as a checked table. Only a range sensor may read NaN or inf."""
        try:
            table = np.array(readings, np.float32, ndmin=2, order="C")
        except (TypeError, ValueError):
            raise SidestepError("Readings must be numbers, the same count in every row.") from None
        if table.ndim != 2 or table.shape[1] != len(self.channels):
            raise SidestepError(
                f"Expected {self.summary} in each row but got shape {np.shape(readings)}. "
                "Are they from a robot with other sensors?"
            )
        if not np.isfinite(table).all():
            for row, column in np.argwhere(~np.isfinite(table) & (self.reaches == 0))[:1]:
                raise SidestepError(
                    f"Row {row + 1} has {table[row, column]} for {self.names[column]!r}, which is not a range "
                    "sensor, so it cannot mean 'nothing seen'. Give it a value or leave the row out."
                )
        return table
