import math

import numpy as np
import pytest
from builders import robot_with, world_of

import sidestep as ss

SONAR = {"kind": "sonar", "cone": 40, "range": 3.0, "at": [0, 0]}


def reads(sensor, *shapes):
    return float(ss.Fleet(robot_with(sensor), world_of(*shapes)).sense()[0, 0])


def wall_at(distance, slant=0, **surface):
    along = 9 * np.array([math.sin(math.radians(slant)), math.cos(math.radians(slant))])
    return {"wall": [([distance, 0] - along).tolist(), (along + np.array([distance, 0])).tolist()], **surface}


def test_lidar_beams_run_from_right_to_left():
    readings = ss.Fleet(robot_with({"kind": "lidar", "beams": 3}), world_of({"wall": [[-1, 0.5], [1, 0.5]]})).sense()
    assert readings.dtype == np.float32
    np.testing.assert_allclose(readings, [[6, 6, 0.5]])


def test_a_high_sensor_looks_over_a_low_wall():
    shapes = wall_at(1, height=0.1), wall_at(2)
    assert reads({"kind": "lidar", "beams": 1, "height": 0.05}, *shapes) == pytest.approx(1)
    assert reads({"kind": "lidar", "beams": 1, "height": 0.2}, *shapes) == pytest.approx(2)


@pytest.mark.parametrize(("gap", "expected"), [(0.4, 0.4), (0.1, 0.1), (0.05, 0.2), (0.005, 0.79), (2, 0.79)])
def test_infrared_reads_farther_inside_its_dead_zone(gap, expected):
    assert reads({"kind": "infrared"}, wall_at(0.1 + gap)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("slant", [0, 15, 30, 44])
def test_sonar_hears_the_nearest_part_of_a_face_in_its_cone(slant):
    square_on = math.cos(math.radians(slant))
    expected = square_on / math.cos(math.radians(max(slant - 20, 0)))
    assert reads(SONAR, wall_at(1, slant)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("wall", [wall_at(1, 46), wall_at(0.5, 70), wall_at(1, soft=True)])
def test_sonar_misses_slanted_and_soft_faces_and_what_they_hide(wall):
    assert reads(SONAR, wall, {"circle": [2.5, 0, 0.2]}) == 3.0


def test_sonar_hears_a_sharp_inside_corner():
    assert reads(SONAR, {"wall": [[-1, 1], [1, 0], [-1, -1]]}) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize(("distance", "expected"), [(0.4, 0.4), (0.9, 3.0)])
def test_sonar_hears_an_outside_edge_only_when_near(distance, expected):
    wedge = {"polygon": [[distance, 0], [distance + 1, 0.4], [distance + 1, -0.4]]}
    assert reads(SONAR, wedge) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize(("bearing", "expected"), [(15, 0.95), (-15, 0.95), (26, 3.0)])
def test_sonar_hears_a_post_only_within_its_cone(bearing, expected):
    post = {"circle": [math.cos(math.radians(bearing)), math.sin(math.radians(bearing)), 0.05]}
    assert reads(SONAR, post) == pytest.approx(expected, abs=0.01)


def test_noise_is_a_share_of_the_distance_and_leaves_silence_alone():
    robot = robot_with({"kind": "lidar", "beams": 3, "noise": 0.02})
    readings = ss.Fleet(robot, [world_of(wall_at(2))] * 3000).sense()
    assert readings[:, 1].mean() == pytest.approx(2, abs=0.003)
    assert readings[:, 1].std() == pytest.approx(0.04, rel=0.05)
    assert (readings[:, 0] == 6).all()


@pytest.mark.parametrize(("slant", "expected"), [(0, [1, 1, 1]), (40, [0, 1, 0]), (-40, [1, 0, 0])])
def test_bumpers_tell_the_side_and_blocked_tells_sliding_from_stopped(slant, expected):
    robot = robot_with({"kind": "bumper", "angle": 45}, {"kind": "bumper", "angle": -45}, {"kind": "blocked"})
    fleet = ss.Fleet(robot, world_of(wall_at(0.3, slant)))
    assert fleet.sense().tolist() == [[0, 0, 0]]
    for _ in range(15):
        fleet.drive([1, 1])
    assert fleet.sense().tolist() == [expected]


def test_pi_is_as_specified(pi):
    quiet = pi.changed(sensors=[sensor.changed(noise=0) for sensor in pi.sensors])
    readings = ss.Fleet(quiet, world_of(wall_at(0.5))).sense()[0]
    slanted, sonar = 0.5 / math.cos(math.radians(35)) - 0.02, 0.5 - 0.12 * math.cos(math.radians(20))
    np.testing.assert_allclose(readings, [slanted, 0.48, slanted, 3.38, sonar, sonar, 3.38], atol=1e-4)
