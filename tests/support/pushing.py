"""Fixtures for tests of pushes. A folder's conftest imports those that it needs."""

import socket
from contextlib import ExitStack

import pytest

from mindyou.engine import channels, configuring
from mindyou.engine.worker.loop import Worker
from mindyou.store import deliveries


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No mistake in a test may reach a real service."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"tried to reach {host}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setattr(socket, "getfqdn", lambda: "sender.example")


class Post:
    """Channels on loopback servers, and a worker that runs when it is told to."""

    def __init__(self, runtime, clock, servers):
        self._runtime, self._clock, self._servers = runtime, clock, servers
        self.configure(allow_private_channels=True)

    def configure(self, **settings):
        for key, value in settings.items():
            configuring.set_any(self._runtime.scope(), key, value)

    def serve(self, server):
        return self._servers.enter_context(server)

    def channel(self, name, server, owner=None, **options):
        self.serve(server)
        channels.add(self._runtime.scope(owner), name, server.url, kind=server.kind, secret=server.secret, **options)
        return server

    def work(self, at=None, **later):
        """Each run is a new worker, as after a restart."""
        if at:
            self._clock.set(at)
        self._clock.advance(**later)
        Worker(self._runtime).once()

    def pushes(self, reminder_id):
        """Oldest first. The digest's id is 0."""
        found = deliveries.history(self._runtime.db, self._runtime.owner, reminder_id, 1_000)
        return [delivery for delivery in reversed(found) if delivery.channel]

    def states(self, reminder_id):
        return [(push.channel, push.state) for push in self.pushes(reminder_id)]


@pytest.fixture
def post(runtime, clock):
    with ExitStack() as servers:
        yield Post(runtime, clock, servers)


def end_leases(runtime):
    """PostgreSQL times leases by its own clock, which a test cannot move."""
    runtime.db.run("UPDATE deliveries SET lease_until = 0 WHERE lease_until IS NOT NULL")
