import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from tests.support.clock import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def database_url():
    """None is the SQLite store in the throw-away home."""
    return


@pytest.fixture
def runtime(clock, database_url):
    runtime = Runtime(database_url=database_url, clock=clock)
    yield runtime
    runtime.close()


@pytest.fixture
def engine(clock, database_url):
    with Engine(database_url=database_url, clock=clock) as engine:
        yield engine
