import pytest

from mindyou.engine import channels
from mindyou.engine.listeners import status
from mindyou.engine.worker.loop import Worker
from tests.support.bots import Ntfy
from tests.support.pushing import loopback_only, post  # noqa: F401


@pytest.fixture
def database_url():
    """Only test_workers.py, which overrides this, is about the stores' differences."""


@pytest.fixture
def connect(post, runtime, clock):  # noqa: F811
    """Start a service, and make it the paired channel `phone`."""

    def connect(service, name="phone", **options):
        phone = post.serve(Ntfy() if service is Ntfy else service(clock))
        options = {"default": phone.url != "wechat://"} | phone.options | options
        if channels.add(runtime.scope(), name, phone.url, **options).needs_pairing:
            phone.say(f"/pair {channels.pair(runtime.scope(), name).code}")
            post.work()
            assert phone.shown.pop().text.startswith("Paired")
        return phone

    return connect


@pytest.fixture
def start_worker(runtime, post, monkeypatch):  # noqa: F811
    monkeypatch.setattr("mindyou.engine.worker.loop._LISTENERS_SECONDS", 0.05)
    monkeypatch.setattr("mindyou.engine.listeners.running._RETRY_SECONDS", (0.05, 0.1, 0.2))
    # It would freeze the garbage of the tests before it.
    monkeypatch.setattr("gc.freeze", lambda: None)
    started = []

    def start():
        started.append(Worker(runtime))
        started[-1].start()
        return started[-1]

    yield start
    for worker in started:
        worker.stop()


@pytest.fixture
def state(runtime):
    return lambda: status.of_listeners(runtime.scope())[0].state
