"""The hosts. Each has a folder here, named after it, with the modules that `adapter` describes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from mindyou.model.errors import MindyouError

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Installer, Payloads, Server

NAMES = ("claude-code", "codex", "hermes", "dsh", "gemini", "codebuddy")
WITH_PLUGIN = ("hermes", "dsh")
"""These run a plugin of ours, which speaks as `plugin_requests` describes."""

_WOKEN_BY_SERVER = ("claude-code", "codex")


def payloads(name: str) -> Payloads:
    return cast("Payloads", _module(name, "payloads"))


def server(name: str) -> Server | None:
    """None if an MCP server cannot wake the host."""
    return cast("Server", _module(name, "server")) if name in _WOKEN_BY_SERVER else None


def installer(name: str) -> Installer:
    return cast("Installer", _module(name, "installer"))


def _module(name: str, part: str) -> Any:
    if name not in NAMES:
        raise MindyouError("invalid_argument", "hosts.unknown", name=repr(name[:40]), known=", ".join(NAMES))
    return __import__(f"mindyou.hosts.{name.replace('-', '_')}.{part}", fromlist=[part])
