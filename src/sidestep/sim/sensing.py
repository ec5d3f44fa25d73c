"""What each kind of sensor reads."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidestep.compute import lanes
from sidestep.compute.kernel import Record, inner
from sidestep.compute.lanes import WIDTH, Lanes, following, where
from sidestep.robot.robot import Robot
from sidestep.robot.sensors import Blocked, Bumper, Infrared, Ranger, Sonar
from sidestep.sim.noise import normal
from sidestep.sim.queries import cast
from sidestep.sim.scene import Scene

_RAYS, _SONAR, _BUMPER, _BLOCKED = range(4)

SQUARE_ON = math.cos(math.radians(45)) - 1e-4  # a sonar hears faces that point back at least this well
EDGE_RANGE = 0.6  # m within which it hears an outside edge
_STEP_BACK = 0.02  # m behind a face that the next ray must land for the face to have ended
_RIDGE = math.cos(math.radians(30))  # the least bend that makes an edge
_LEAST = 1e-4  # m; a reading is never 0, which real sensors send for "nothing seen"

# One row for a switch, a sonar, or up to 16 beams that share an origin.
PROBE = np.dtype(
    [("cos", "f4", WIDTH), ("sin", "f4", WIDTH)]
    + [(field, "i4") for field in ("kind", "channel", "channels", "bumper")]
    + [(field, "f4") for field in ("x", "y", "height", "range", "dead_zone", "noise", "axis_cos", "axis_sin")],
    align=True,
)


def probe_table(robot: Robot) -> NDArray[Any]:
    rows = [row for sensor in robot.sensors for row in _probes(sensor, robot.body.radius)]
    table = np.zeros(len(rows), PROBE)
    for index, row in enumerate(rows):
        for field, value in ({"channels": 1} | row).items():
            table[field][index] = value
    table["channel"] = np.cumsum(table["channels"]) - table["channels"]
    table["bumper"] = np.cumsum(table["kind"] == _BUMPER) - 1
    return table


def _probes(sensor: Ranger | Bumper | Blocked, radius: float) -> Iterator[dict[str, Any]]:
    if not isinstance(sensor, Ranger):
        yield {"kind": _BUMPER if isinstance(sensor, Bumper) else _BLOCKED}
        return
    x, y = sensor.place(radius)
    axis = math.radians(sensor.angle)
    shared = {"x": x, "y": y, "height": sensor.height, "range": sensor.range, "noise": sensor.noise}
    shared |= {"axis_cos": math.cos(axis), "axis_sin": math.sin(axis)}
    shared["dead_zone"] = sensor.dead_zone if isinstance(sensor, Infrared) else _LEAST
    if isinstance(sensor, Sonar):
        cone = axis + math.radians(sensor.cone) * np.linspace(-0.5, 0.5, WIDTH)
        yield shared | {"kind": _SONAR, "cos": np.cos(cone), "sin": np.sin(cone)}
        return
    angles = sensor.angles
    while angles:
        fan = [angle for angle in angles[:WIDTH] if angle - angles[0] <= 180]
        angles = angles[len(fan) :]
        beams = np.radians(fan + fan[-1:] * (WIDTH - len(fan)))
        yield shared | {"kind": _RAYS, "channels": len(fan), "cos": np.cos(beams), "sin": np.sin(beams)}


@inner
def _first_echo(dx: Lanes, dy: Lanes, hits: tuple, axis_x: float, axis_y: float, silence: float) -> float:
    """The nearest echo in a sonar's cone: from a face turned toward it, an inside corner or a near edge."""
    distance, nx, ny, hard = hits
    heard = where(hard > 0, distance, silence)
    next_heard, next_nx, next_ny = following(heard), following(nx), following(ny)
    echo = where(nx * axis_x + ny * axis_y <= -SQUARE_ON, heard, silence)

    # From each ray's hit to the next ray's, and how far each lies in front of the other's face.
    step_x, step_y = following(dx * distance) - dx * distance, following(dy * distance) - dy * distance
    next_in_front = step_x * nx + step_y * ny
    this_in_front = 0 - step_x * next_nx - step_y * next_ny
    alike = nx * next_nx + ny * next_ny

    # An outside edge: a face ends in the air, or the surface bends sharply away.
    ridge = (next_in_front < 0) & (this_in_front < 0) & (alike < _RIDGE)
    edge = where(ridge | (next_in_front < -_STEP_BACK), heard, silence)
    edge = lanes.minimum(edge, where(ridge | (this_in_front < -_STEP_BACK), next_heard, silence))
    echo = lanes.minimum(echo, where(edge < EDGE_RANGE, edge, silence))

    # Two faces that meet at 120 degrees or less bounce the ping straight back.
    meet = (next_in_front >= 0) & (this_in_front >= 0) & (step_x * step_x + step_y * step_y < heard * heard / 16)
    corner = meet & (alike < 0.5)
    return lanes.lowest(lanes.minimum(echo, where(corner, lanes.maximum(heard, next_heard), silence)))


@inner
def _reading(probe: Record, robot: Record, channel: int, distance: float) -> float:
    """A true distance as the sensor reports it."""
    if distance < probe.dead_zone:
        # A triangulating ranger's voltage peaks at its dead zone and falls again, so nearer reads as farther.
        distance = probe.dead_zone * probe.dead_zone / distance if probe.dead_zone > 2 * _LEAST else probe.dead_zone
    if probe.noise > 0 and distance < probe.range:
        noisy = distance * (1 + probe.noise * normal(robot.key, robot.step, channel))
        distance = max(noisy, probe.dead_zone, _LEAST)
    return min(distance, probe.range)


@inner
def read(scene: Scene, probes: NDArray[Any], robot: Record, readings: NDArray[np.float32], row: int) -> None:
    """Fill `readings[row]` from one robot's sensors."""
    cos, sin = np.float32(robot.cos), np.float32(robot.sin)
    for index in range(len(probes)):
        probe: Record = probes[index]
        if probe.kind == _BUMPER:
            readings[row, probe.channel] = (robot.touches >> probe.bumper) & 1
            continue
        if probe.kind == _BLOCKED:
            readings[row, probe.channel] = robot.blocked
            continue
        x = np.float32(robot.x) + cos * probe.x - sin * probe.y
        y = np.float32(robot.y) + sin * probe.x + cos * probe.y
        ahead, aside = lanes.load(probe.cos, 0), lanes.load(probe.sin, 0)
        dx, dy = cos * ahead - sin * aside, sin * ahead + cos * aside
        hits = cast(scene, robot.world, x, y, probe.height, dx, dy, probe.range)
        distances = hits[0]
        if probe.kind == _SONAR:
            axis_x = cos * probe.axis_cos - sin * probe.axis_sin
            axis_y = sin * probe.axis_cos + cos * probe.axis_sin
            distances = lanes.full(_first_echo(dx, dy, hits, axis_x, axis_y, probe.range))
        lanes.store_first(readings, row * readings.shape[1] + probe.channel, distances, probe.channels)
        if probe.noise > 0 or lanes.bits(distances < probe.dead_zone):
            for channel in range(probe.channel, probe.channel + probe.channels):
                readings[row, channel] = _reading(probe, robot, channel, readings[row, channel])
