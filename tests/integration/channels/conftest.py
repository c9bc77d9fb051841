import socket
from contextlib import closing

import pytest

from mindyou.channels.address import make_channel
from mindyou.channels.sender import Sender
from mindyou.channels.splitting import split
from mindyou.model.channel import Message


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No mistake in a test may reach a real service. `moved.example` is a name that has come to point at loopback."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", "moved.example"):
            pytest.fail(f"tried to reach {host}")
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setattr(socket, "getfqdn", lambda: "sender.example")


@pytest.fixture(scope="session")
def sender():
    with closing(Sender()) as sender:
        yield sender


@pytest.fixture
def push(sender):
    """Send a message of one part to a server, or to another address of the same kind."""

    def push(server, *items, title="提醒", url=None, secret=None, sender=sender):
        channel = make_channel("phone", url or server.url, kind=server.kind, secret=secret or server.secret)
        [part] = split(channel, Message("d1", title, items))
        return sender.send(channel, part)

    return push
