"""The interface of a host's folder, for type checkers.

Its module `payloads` is a `Payloads`, and `installer` an `Installer`. A host that an MCP server can wake also has
`server`, a `Server`. They are separate modules so that a hook loads only the first.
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
    """Translates between a host's hook payloads and mindyou's events."""

    def folder(self) -> str:
        """Return the host's configuration folder, where the installation record is kept."""

    def read(self, payload: Payload) -> tuple[str, Event, Host] | None:
        """Return the conversation's id, the event and what the host can do, or None for an event that is ignored."""

    def answer(self, payload: Payload, injection: Injection) -> Mapping[str, object] | None:
        """Return the JSON to print, or None. After a fault, this is called with an empty injection."""


class Server(Protocol):
    """What the MCP server that a host started does for it: it wakes its conversations, and takes its tool events."""

    MODEL_CALL_MARK: str
    """The key that the host puts in `_meta` when its model, and not a hook, calls a tool."""

    def payload(self, fields: Payload, meta: Payload) -> Payload | None:
        """Return the payload that an `mcp_tool` hook's fields stand for, or None if a command hook gets it too."""

    def declared(self) -> Host:
        """Return what the host that started this server can do."""

    def wakeable(self, scope: Scope, callers: Collection[str]) -> list[str]:
        """Return the conversations that can be woken now. `callers` are those with hooks that have called a tool."""

    def wake(self, conversation_id: str, text: str) -> None:
        """Start a turn with this text. Raises an exception if the host did not accept it."""


class Installer(Protocol):
    """Edits a host's configuration files, and checks them."""

    def is_present(self) -> bool:
        """Whether the host seems to be on this machine."""

    def install(self, changes: Changes) -> list[Phrase]:
        """Add mindyou's entries to `changes`, and return what the user should know or do next."""

    def uninstall(self, changes: Changes) -> None:
        """Remove mindyou's entries. Files written by `Changes.add_file` are deleted without being named here."""

    def findings(self) -> list[Finding]:
        """Return whatever stops the installation from working, and what else `doctor` should say of it."""
