import pytest

from tests.support.server import serving_here


@pytest.fixture
def server(runtime):
    with serving_here(runtime) as running:
        yield running


@pytest.fixture
def api(server):
    return server.api()
