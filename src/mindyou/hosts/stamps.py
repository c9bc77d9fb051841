"""The extra arguments that a hook adds to a tool call, to tell the MCP server which conversation is calling."""

from collections.abc import Mapping

CONVERSATION = "_session"
SUB_AGENT = "_sub_agent"


def stamped(arguments: Mapping[str, object], conversation_id: str, sub_agent: str | None) -> dict[str, object]:
    """Return the arguments with the caller added. Both keys are always set, so the model cannot forge either."""
    return {**arguments, CONVERSATION: conversation_id, SUB_AGENT: sub_agent or ""}


def unstamped(arguments: Mapping[str, object]) -> dict[str, object]:
    """Return the arguments without the keys that `stamped` adds."""
    return {name: value for name, value in arguments.items() if name not in (CONVERSATION, SUB_AGENT)}
