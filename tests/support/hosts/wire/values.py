"""What every model API is translated to and from."""

import json
from typing import NamedTuple


class Message(NamedTuple):
    role: str  # system, user, assistant (its words), call (its tool calls) or tool (their results)
    text: str


class Tool(NamedTuple):
    name: str
    namespace: str | None = None


class Answer(NamedTuple):
    id: str
    text: str = ""
    tool: Tool | None = None
    arguments: dict | None = None


class Response(NamedTuple):
    content_type: str
    body: str


def document(value):
    return Response("application/json", json.dumps(value))


def event_stream(events, end=""):
    frames = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
    return Response("text/event-stream", "".join(frames) + end)


def text_of(content):
    """The text of content that is absent, a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or [] if "text" in part)


def call_message(name, arguments):
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return Message("call", f"{name} {written}")
