import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from tests.support import postgres, requirements
from tests.support.clock import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        requirements.missing(postgres.HINT)
    with postgres.Cluster() as cluster:
        yield cluster


@pytest.fixture
def postgres_url(cluster):
    with cluster.store() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """None is the SQLite store in the throw-away home. A module about one store overrides this fixture."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None


@pytest.fixture
def either_store(database_url, monkeypatch):
    """Points the environment at the test's store, for real processes and for code that opens the store itself."""
    if database_url:
        monkeypatch.setenv("MINDYOU_DATABASE_URL", database_url)


@pytest.fixture
def runtime(clock, database_url, either_store):
    runtime = Runtime(database_url=database_url, clock=clock)
    yield runtime
    runtime.close()


@pytest.fixture
def engine(clock, database_url, either_store):
    with Engine(database_url=database_url, clock=clock) as engine:
        yield engine
