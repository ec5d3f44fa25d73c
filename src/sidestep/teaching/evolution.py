"""Evolution strategies: try opposite pairs of random changes, and move the weights toward the better of each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidestep.brains.network import Network

_PAIRS = 40
_SPREAD = {"classes": 0.3, "speeds": 0.06}  # of the changes; a score must move far before it changes a choice
_RATE, _LAST_RATE = 0.6, 0.18  # steps, as shares of the spread
_MOMENTUM = 0.85
_PULL = 0.07  # toward the examples, against 1 for the pull of fitness
_SETTLING = 0.06  # the result is a running mean of the weights, which averages out their jitter


def _unit(direction: NDArray[Any]) -> NDArray[Any]:
    return direction / (np.sqrt(np.mean(direction**2)) + 1e-12)


class Evolution:
    def __init__(self, network: Network, lessons: tuple[NDArray[Any], ...], chance: np.random.Generator) -> None:
        self.network, self.lessons, self.chance = network, lessons, chance
        self.weights, self.places = network.wiring_.weights, network.places()
        self.spread = _SPREAD["speeds" if network.classes_ is None else "classes"]
        self.velocity, self.mean = np.zeros(len(self.places)), self.weights.copy()

    def step(self, fitness: Callable[[NDArray[np.float32]], NDArray[Any]], done: float) -> None:
        """`fitness` scores rows of weights. Steps shrink as `done` goes from 0 to 1."""
        changes = self.chance.standard_normal((_PAIRS, len(self.places)))
        copies = np.tile(self.weights, (2 * _PAIRS, 1))
        copies[:, self.places] += self.spread * np.concatenate([changes, -changes])
        ranks = np.unique(fitness(copies), return_inverse=True)[1]  # so that one lucky copy cannot dominate
        fitter = ((ranks[:_PAIRS] - ranks[_PAIRS:])[:, None] * changes).sum(axis=0)
        truer = -np.concatenate([layer.ravel() for layer in self.network.gradient(*self.lessons)[1]])
        self.velocity += (1 - _MOMENTUM) * (_unit(fitter) + _PULL * _unit(truer) - self.velocity)
        self.weights[self.places] += self.spread * (_RATE + (_LAST_RATE - _RATE) * done) * self.velocity
        self.mean += _SETTLING * (self.weights - self.mean)

    def settled(self) -> Network:
        network = self.network.fresh()
        network.restore(self.network.to_arrays(), self.network.n_features_in_, self.network.classes_)
        network.wiring_.weights[:] = self.mean
        return network
