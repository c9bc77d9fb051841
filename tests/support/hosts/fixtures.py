"""Fixtures for tests of real hosts. A test module asks for them with

pytest_plugins = ["tests.support.hosts.fixtures"]
"""

import pytest

from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.codex import Codex
from tests.support.hosts.dsh import Dsh
from tests.support.hosts.gemini import Gemini
from tests.support.hosts.hermes import Hermes
from tests.support.hosts.model import ScriptedModel
from tests.support.hosts.sandbox import Sandbox

DRIVERS = {"claude-code": ClaudeCode, "codex": Codex, "hermes": Hermes, "dsh": Dsh, "gemini": Gemini}


def installed_host(name, sandbox, model, program="mindyou"):
    """Return the host's driver, with mindyou installed in it as a user would."""
    host = DRIVERS[name](sandbox, model)
    sandbox.run(program, "install", name, env=host.env)
    if name == "codex":
        host.trust_hooks()
    return host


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
