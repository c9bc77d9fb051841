"""Fixtures for tests of real hosts. A test module asks for them with

pytest_plugins = ["tests.support.hosts.fixtures"]
"""

import pytest

from tests.support.hosts.drivers import DRIVERS, installed_host
from tests.support.hosts.model import ScriptedModel
from tests.support.hosts.sandbox import Sandbox


@pytest.fixture(params=DRIVERS)
def host(request, sandbox, model):
    """Each host in turn."""
    return installed_host(request.param, sandbox, model)


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(visible=[tmp_path]) as sandbox:
        yield sandbox


@pytest.fixture
def model(sandbox):
    """The scripted model, on the sandbox's loopback. A failing test's report shows what it was sent."""
    with ScriptedModel(sandbox.listen(), turns_offer_tools=True) as model:
        yield model
        print(model.transcript())
