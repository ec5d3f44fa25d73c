"""Compiling or loading every kernel that a bench needs, so that none stalls the robot later."""

import numpy as np

from sidestep.brains.neighbours import Neighbours
from sidestep.brains.network import Network
from sidestep.brains.shown import Shown
from sidestep.examples.store import Examples
from sidestep.progress import Listener, Progress
from sidestep.robot.robot import Robot
from sidestep.sim.fleet import Fleet
from sidestep.teaching.examining import exam
from sidestep.teaching.recipe import Recipe, Subject, cook
from sidestep.world.rooms import practice_rooms


def warm_up(progress: Listener) -> None:
    robot = Robot.load("pi")
    rooms, examples = practice_rooms(robot, 1), Examples(robot)
    progress(Progress("simulator", 0.1))
    fleet = Fleet(robot, rooms)
    fleet.drive([1, 1])
    examples.add(fleet.sense()[0], "forward")
    progress(Progress("learners", 0.35))
    brain = cook(Recipe(Neighbours(), "halves", memory=1), Subject(robot.layout, robot), Shown.of(examples))
    brain.explain(examples.readings[0])
    Network(epochs=1).fit(np.eye(2), [0, 1]).predict(np.eye(2))
    progress(Progress("exam", 0.65))
    exam(brain, rooms, seconds=1)
