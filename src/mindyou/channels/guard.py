"""Stopping channels on a shared server from reaching the server's own machine or private network."""

import functools
import socket
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any
from urllib.parse import unquote, urlsplit

from mindyou.channels import apprise_client
from mindyou.channels.registry import BOTS, service_at
from mindyou.model.channel import Channel
from mindyou.model.errors import MindyouError

_LOCAL_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa")
_FILE_OPTIONS = {"template", "keyfile", "subfile", "attach", "pgp", "pgpkey", "pgppub", "pgpprv", "wkd"}
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Older Pythons wrongly report most of this block as global.
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")

_stopped: ContextVar[list[object] | None] = ContextVar("stopped", default=None)


def _system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    """Checks that a channel's address is public. `resolve` returns a host name's IP addresses, or raises OSError."""

    resolve: Callable[[str], Iterable[str]] = _system_resolver

    def check(self, channel: Channel) -> None:
        """Raise MindyouError if the channel points at a private address, a local Apprise target or a file.

        A name that does not resolve passes, because `public_only` checks the real address at each connection.
        """
        for host in _hosts(channel):
            if not self._may_be_public(host):
                raise MindyouError("not_allowed", "channels.private_address", field="url")

    def _may_be_public(self, host: str) -> bool:
        host = unicodedata.normalize("NFKC", unquote(host)).replace("。", ".").strip("[]").rstrip(".").lower()
        if (literal := _literal(host)) is not None:
            return _is_public(literal)
        if f".{host}".endswith(_LOCAL_NAMES):
            return False
        try:
            return all(map(_is_public_literal, self.resolve(host)))
        except (OSError, ValueError):
            return True


@contextmanager
def public_only() -> Iterator[list[object]]:
    """Within the block, refuse this thread's connections to non-public addresses. Yields a list of those refused.

    Checking a name beforehand is not enough: it can resolve differently a moment later, and Apprise resolves and
    connects by itself. Python's audit hook sees every library's real address before a packet leaves.
    """
    _watch_sockets()
    stopped: list[object] = []
    token = _stopped.set(stopped)
    try:
        yield stopped
    finally:
        _stopped.reset(token)


@functools.cache
def _watch_sockets() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("socket.connect", "socket.sendto") or (stopped := _stopped.get()) is None:
        return
    address = arguments[1]
    if not (isinstance(address, tuple) and _is_public_literal(str(address[0]))):
        stopped.append(address)
        raise PermissionError("not a public address")


def _hosts(channel: Channel) -> tuple[str, ...]:
    """Return the hosts that a channel connects to. Refuses an Apprise URL that is local or names a file."""
    if channel.kind in BOTS:
        host = urlsplit(BOTS[channel.kind].server(channel)).hostname or ""
        # A vendor's own name is not the owner's to point anywhere, so it need not be looked up.
        return () if service_at(host) else (host,)
    if channel.kind != "apprise":
        return (urlsplit(channel.url).hostname or "",)
    target = apprise_client.inspect(channel.url)
    if not target.is_remote:
        raise MindyouError("not_allowed", "channels.local_target", field="url", scheme=target.scheme)
    if options := target.options & _FILE_OPTIONS:
        raise MindyouError("not_allowed", "channels.file_option", field="url", option=min(options))
    return target.hosts


def _literal(host: str) -> IPv4Address | IPv6Address | None:
    """Parse a host as an IP address, or return None if it is a name."""
    with suppress(ValueError):
        return ip_address(host)
    # The C library also reads octal, hexadecimal and shortened forms, such as 0x7f.1.
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def _is_public_literal(host: str) -> bool:
    address = _literal(host)
    return address is not None and _is_public(address)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    """Whether an address is on the public internet. An IPv6 address that wraps an IPv4 one is judged by the latter."""
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    return _is_public(inner) if inner is not None else address.is_global and address in _GLOBAL_UNICAST
