"""How a project learns."""

from typing import Annotated, Literal

from pydantic import Field

from sidestep.brains.learner import Learner
from sidestep.brains.neighbours import Neighbours
from sidestep.brains.network import Network
from sidestep.brains.trees import Forest, Tree
from sidestep.model import Model
from sidestep.teaching.recipe import Recipe

TUNED = ("ahead", "beside", "memory", "mirror", "caution")


class Settings(Model):
    presses: Literal["hold", "single"] = "hold"  # record at the robot's rate, or one example a press
    output: Literal["actions", "speeds"] = "actions"
    learner: Literal["neighbours", "network", "tree", "forest"] = "neighbours"
    k: int = Field(5, ge=1, le=200)
    metric: Literal["euclidean", "manhattan"] = "euclidean"
    hidden: tuple[Annotated[int, Field(ge=1, le=64)], ...] = Field((4,), max_length=3)
    optimiser: Literal["delta", "momentum", "adam"] = "adam"
    rate: float = Field(0.02, gt=0, le=100)
    features: Literal["halves", "nearest", "sides", "closeness", "raw", "scaled"] = "halves"
    tune: bool = True  # choose the next five by driving
    ahead: float = Field(5.0, ge=0.5, le=100)
    beside: float = Field(0.4, ge=0.05, le=2)
    memory: float = Field(0.4, ge=0, le=10)
    mirror: bool = False
    caution: float = Field(0.5, ge=0, le=10)

    def new_learner(self, seed: int = 0) -> Learner:
        if self.learner == "neighbours":
            return Neighbours(self.k, self.metric)
        if self.learner == "network":
            return Network(self.hidden, epochs=30, seed=seed, optimiser=self.optimiser, rate=self.rate)
        return Tree(depth=6) if self.learner == "tree" else Forest(trees=10, depth=6)

    def recipe(self) -> Recipe:
        return Recipe(self.new_learner(), self.features, **{name: getattr(self, name) for name in TUNED})
