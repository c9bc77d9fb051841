import os

import pytest
from playwright.sync_api import expect

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from tests.acceptance.page import scene
from tests.support.browser import chromium, tab
from tests.support.clock import Clock
from tests.support.server import serving_here
from tests.support.vendors import Webhook

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, which `asyncio.run` elsewhere would refuse."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def runtime(clock, monkeypatch):
    # Settings looks for installed hosts, and must not find this machine's.
    monkeypatch.setenv("PATH", os.defpath)
    runtime = Runtime(clock=clock)
    yield runtime
    runtime.close()


@pytest.fixture
def engine(clock):
    with Engine(clock=clock) as engine:
        yield engine


@pytest.fixture
def server(runtime):
    with serving_here(runtime) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """Any console error fails the test, but for the line with which Chromium notes a refusal."""
    with tab(browser, server) as page:
        yield page
        assert [fault for fault in page.faults if "responded with a status of 4" not in fault] == []


@pytest.fixture
def webhook():
    with Webhook() as receiver:
        yield receiver


@pytest.fixture
def week(runtime, clock, webhook):
    scene.fill(runtime, clock, webhook.url)
