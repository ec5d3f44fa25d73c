"""Running kernels on every core. NUMBA_NUM_THREADS sets how many."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


_thread = threading.local()


def count() -> int:
    """How many threads work may use. Inside a worker it is one: workers that waited for workers would hang."""
    return 1 if hasattr(_thread, "is_alone") else int(numba.config.NUMBA_NUM_THREADS)


def work_alone() -> None:
    """From now on the calling thread does its own work, and never waits its turn in the pool."""
    _thread.is_alone = True


# Plain threads, because Numba's own parallel layer cannot be entered from two threads at once.
@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "sidestep", work_alone)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a forked child inherits no threads


def each(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on every item, in order."""
    items = list(items)
    if count() == 1 or len(items) == 1:
        return [work(item) for item in items]
    return list(_pool(count()).map(work, items))


def in_slices(work: Callable[[int, int], Result], total: int, least: int) -> list[Result]:
    """`work(first, last)` over 0..total, in slices of at least `least`: less is not worth a thread."""
    slices = max(1, min(count(), total // least))
    edges = [total * index // slices for index in range(slices + 1)]
    others = [_pool(count()).submit(work, *span) for span in pairwise(edges[1:])]
    return [work(0, edges[1]), *(other.result() for other in others)]
