"""What a host's folder holds. Its modules are apart, so that the hook loads only one. This is for type checkers.

`payloads` is a `Payloads` and `installer` an `Installer`. `server` is a `Server`, where an MCP server can wake it.
"""

from collections.abc import Collection, Mapping
from typing import Any, Protocol

from mindyou.catalogue import Phrase
from mindyou.engine.runtime import Scope
from mindyou.hosts.changes import Changes
from mindyou.model.event import Event, Host, Injection
from mindyou.model.finding import Finding

Payload = Mapping[str, Any]


class Payloads(Protocol):
    def folder(self) -> str:
        """The host's configuration folder. The record of the installation is kept there."""

    def read(self, payload: Payload) -> tuple[str, Event, Host] | None:
        """The conversation's id, the event and what the host can do. None if mindyou has no use for the event."""

    def answer(self, payload: Payload, injection: Injection) -> Mapping[str, object] | None:
        """The JSON to print, if any. After a fault it is asked with an empty injection."""


class Server(Protocol):
    """The host as its MCP server sees it."""

    def declared(self) -> Host: ...

    def wakeable(self, scope: Scope, callers: Collection[str]) -> list[str]:
        """The conversations that this server can wake now. `callers` have called its tools, and send events."""

    def wake(self, conversation_id: str, text: str) -> None:
        """Raises if the host did not take it."""


class Installer(Protocol):
    def is_present(self) -> bool:
        """The host seems to be on this machine."""

    def install(self, changes: Changes) -> list[Phrase]:
        """Returns what the user has to know or do next."""

    def uninstall(self, changes: Changes) -> None:
        """Undo the edits. Files that `Changes.add_file` wrote are removed anyway."""

    def findings(self) -> list[Finding]:
        """What keeps an installation from working."""
