from pathlib import Path

import pytest
from hypothesis import settings

import sidestep as ss

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def pi():
    return ss.Robot.load("pi")


@pytest.fixture(scope="session")
def keyed(pi):
    """A minute of named actions."""
    return ss.record(pi, teacher="keys", seed=1)


@pytest.fixture(scope="session")
def steered(pi):
    """A minute of wheel speeds."""
    return ss.record(pi, teacher="joystick", seed=1)


@pytest.fixture(scope="session")
def trained(keyed):
    return ss.train(keyed)


@pytest.fixture
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data is not here")
    return folder
