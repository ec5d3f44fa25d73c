"""World files, robot files, and generated rooms."""

import json

import numpy as np
import pytest
from builders import robot_with

import sidestep as ss
from sidestep.world.rooms import sealed_rooms

BODY = "[body]\nradius = 0.1\ntop_speed = 0.3\n"
SONAR = '[[sensors]]\nkind = "sonar"\n'


def test_a_world_survives_saving(pi, tmp_path):
    world = ss.practice_rooms(pi, 1)[0]
    world.save(tmp_path / "été 1.json")
    assert ss.World.load(tmp_path / "été 1.json") == world
    assert json.loads((tmp_path / "été 1.json").read_text())["format"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"start": [0, 0, 0], "shapes": [{"wall": [[0, 1], [1', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a world"),
        ('{"shapes": []}', "'start' is missing"),
        ('{"start": [0, NaN, 0]}', "start #2.*finite"),
        ('{"start": [0, 0, 0], "shapes": [{"circel": [1, 1, 1]}]}', "Did you mean 'circle'"),
        ('{"start": [0, 0, 0], "shapes": [{"circle": [1, 1, -1]}]}', "shapes #1 circle #3.*greater than 0"),
        ('{"start": [0, 0, 0], "shapes": [{}]}', "exactly one of"),
        ('{"start": [0, 0, 0], "shapes": [{"circle": [4000, 0, 50]}]}', "in metres"),
        ('{"start": [0, 0, 0], "format": 2, "lamps": []}', "Upgrade Sidestep"),
    ],
    ids=range(10),
)
def test_a_bad_world_names_its_fault(tmp_path, text, message):
    (tmp_path / "room.json").write_text(text)
    with pytest.raises(ss.SidestepError, match=message):
        ss.World.load(tmp_path / "room.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY, "'sensors' is missing"),
        (BODY + SONAR + "rang = 2", "Did you mean 'range'"),
        (BODY + SONAR + "at = [0.3, 0]", "outside the body"),
        (BODY + SONAR + "[actions]\ngo = [1, 1, 1]", "needs 2 numbers"),
        (BODY + SONAR + "[actions]\ngo = [255, 255]", "less than or equal to 1"),
        (BODY + (SONAR + 'name = "a"\n') * 2, "'a' is taken"),
        (BODY + '[[sensors]]\nkind = "radar"', "radar.*lidar"),
        (BODY + "[[sensors", "not valid TOML"),
    ],
)
def test_a_bad_robot_names_its_fault(tmp_path, text, message):
    (tmp_path / "robot.toml").write_text(text)
    with pytest.raises(ss.SidestepError, match=message):
        ss.Robot.load(tmp_path / "robot.toml")


def test_an_unknown_robot_suggests_a_known_one():
    with pytest.raises(ss.SidestepError, match="Did you mean 'pi'"):
        ss.Robot.load("pie")


def test_a_timed_action_becomes_one_command_a_period():
    robot = robot_with(actions={"escape": [{"command": [-1, -1], "seconds": 0.2}, {"command": [1, -1]}]})
    assert robot.commands("escape") == [(-1, -1), (-1, -1), (1, -1)]


def test_rooms_are_seeded_and_the_families_share_none(pi):
    def layouts(rooms):
        return {room.shapes for room in rooms}

    assert ss.practice_rooms(pi, 5, seed=3) == ss.practice_rooms(pi, 9, seed=3)[:5]
    assert len(layouts(ss.practice_rooms(pi, 200) + ss.practice_rooms(pi, 200, 1) + sealed_rooms(pi, 200))) == 600


def test_rooms_scale_with_the_robot_and_leave_it_room_to_roam():
    robot = robot_with(radius=0.06)
    rooms = ss.practice_rooms(robot, 100)
    assert all(room.shapes[0].wall[2] in {(0, 0), (2, 0), (0, 2), (2, 2)} for room in rooms)
    spans = np.ptp(ss.Fleet(robot, rooms, copies=50).poses.reshape(100, 50, 3), axis=1)
    assert spans[:, :2].max(axis=1).min() > 1.2
