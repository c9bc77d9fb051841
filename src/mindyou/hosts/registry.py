"""The list of hosts, and loading their modules on demand. Each host is a folder here, as `adapter` describes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from mindyou.model.errors import MindyouError

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Installer, Payloads, Server

NAMES = ("claude-code", "codex", "hermes", "dsh", "gemini", "codebuddy", "opencode")
WITH_PLUGIN = ("hermes", "dsh", "opencode")
"""Hosts that run a mindyou plugin instead of hook commands. `plugin_requests` describes the protocol."""

_WOKEN_BY_SERVER = ("claude-code", "codex")


def payloads(name: str) -> Payloads:
    """Return the module that translates a host's hook payloads. Raises MindyouError for an unknown host."""
    return cast("Payloads", _module(name, "payloads"))


def server(name: str) -> Server | None:
    """Return the module through which the MCP server wakes a host, or None if it cannot wake that host."""
    return cast("Server", _module(name, "server")) if name in _WOKEN_BY_SERVER else None


def installer(name: str) -> Installer:
    return cast("Installer", _module(name, "installer"))


def _module(name: str, part: str) -> Any:
    if name not in NAMES:
        raise MindyouError("invalid_argument", "hosts.unknown", name=repr(name[:40]), known=", ".join(NAMES))
    return __import__(f"mindyou.hosts.{name.replace('-', '_')}.{part}", fromlist=[part])
