"""Small robots, worlds and brains for tests."""

import warnings

import numpy as np

import sidestep as ss


def robot_with(*sensors, actions=None, **body):
    return ss.Robot.from_data(
        {
            "body": {"radius": 0.1, "top_speed": 0.3, "period": 0.1} | body,
            "sensors": sensors or [{"kind": "lidar", "beams": 7}],
            "actions": actions or {},
        }
    )


def world_of(*shapes, start=(0, 0, 0), **more):
    return ss.World.from_data({"start": start, "shapes": shapes, **more})


def box(side=4.0):
    half = side / 2
    return {"wall": [[-half, -half], [half, -half], [half, half], [-half, half], [-half, -half]]}


def always(robot, command):
    """A brain that does one thing."""
    examples = ss.Examples(robot)
    examples.add(np.ones(len(robot.layout.channels)), command)
    with warnings.catch_warnings(action="ignore"):
        return ss.train(examples)
