"""How a hook tells the MCP server who is calling, in hosts whose calls do not say."""

from collections.abc import Mapping

CONVERSATION = "_session"
SUB_AGENT = "_sub_agent"


def stamped(arguments: Mapping[str, object], conversation_id: str, sub_agent: str | None) -> dict[str, object]:
    """Both are always written, so that nothing the model put there survives."""
    return {**arguments, CONVERSATION: conversation_id, SUB_AGENT: sub_agent or ""}


def unstamped(arguments: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if name not in (CONVERSATION, SUB_AGENT)}
