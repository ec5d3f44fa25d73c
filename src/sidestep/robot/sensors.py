"""The kinds of sensor that a robot's file can list. Lengths in metres, angles in degrees."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sidestep.model import Model

Angle = Annotated[float, Field(ge=-360, le=360)]
Range = Annotated[float, Field(gt=0.001, le=200)]
Noise = Annotated[float, Field(ge=0, le=1)]


class Ranger(Model):
    """What all distance sensors share."""

    name: str = ""
    angle: Angle = 0  # where it points: 0 is ahead, 90 is left
    at: tuple[float, float] | None = None  # ahead of and left of the body's centre
    setback: float = Field(0, ge=0)  # without `at`: how far in from the rim, along `angle`
    height: float = Field(0.05, ge=0)
    range: Range
    noise: Noise = 0  # standard deviation, as a share of the distance

    @property
    def angles(self) -> list[float]:
        """Where each of its channels points."""
        return [self.angle]

    def place(self, radius: float) -> tuple[float, float]:
        if self.at:
            return self.at
        out = radius - self.setback
        return out * math.cos(math.radians(self.angle)), out * math.sin(math.radians(self.angle))


class Lidar(Ranger):
    """Thin beams from right to left, by default from the body's centre."""

    kind: Literal["lidar"] = "lidar"
    beams: int = Field(ge=1, le=4096)
    spread: float = Field(180, ge=0, le=360)
    range: Range = 6.0

    @property
    def angles(self) -> list[float]:
        if self.beams == 1:
            return [self.angle]
        gaps = self.beams if self.spread == 360 else self.beams - 1  # a full circle has no last edge
        return [self.angle + self.spread * (beam / gaps - 0.5) for beam in range(self.beams)]

    def place(self, radius: float) -> tuple[float, float]:
        return super().place(radius) if self.at or self.setback else (0.0, 0.0)


class Infrared(Ranger):
    """A triangulating ranger such as Sharp's GP2D12."""

    kind: Literal["infrared"] = "infrared"
    range: Range = 0.79
    dead_zone: float = Field(0.10, ge=0)  # anything nearer reads as farther

    @model_validator(mode="after")
    def _sees_something(self) -> Self:
        if self.dead_zone >= self.range:
            raise ValueError(f"The dead zone ({self.dead_zone} m) must be less than the range ({self.range} m).")
        return self


class Sonar(Ranger):
    kind: Literal["sonar"] = "sonar"
    range: Range = 4.0
    cone: float = Field(30, gt=0, le=120)


class Bumper(Model):
    """A switch that reads 1 while the body touches something within its arc."""

    kind: Literal["bumper"] = "bumper"
    name: str = ""
    angle: Angle = 0
    spread: float = Field(90, gt=0, le=360)


class Blocked(Model):
    """Reads 1 when the robot was told to travel and hardly did."""

    kind: Literal["blocked"] = "blocked"
    name: str = ""


Sensor = Annotated[Lidar | Infrared | Sonar | Bumper | Blocked, Field(discriminator="kind")]
