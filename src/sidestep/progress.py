"""How long work says how far it has come, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float  # share of the work, 0..1
    clean: float | None = None  # best share of clean runs in practice rooms so far


class Stop(Exception):
    """Raise this from a progress callback to end the work, as Ctrl-C would."""


Listener = Callable[[Progress], None]


def unheard(progress: Progress) -> None:
    """The listener of those who want no progress."""
