"""A hook's standard input and output: JSON objects in, and lines of JSON out."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from mindyou.model.errors import MindyouError
from mindyou.model.limits import EVENT_PAYLOAD_BYTES


def read_payload() -> Mapping[str, Any]:
    """Read the JSON object on standard input. Anything else, or too much of it, is refused."""
    data = sys.stdin.buffer.read(EVENT_PAYLOAD_BYTES + 1)
    if len(data) > EVENT_PAYLOAD_BYTES:
        # A host that is cut off in mid-write may take the broken pipe for a failure of its own.
        while sys.stdin.buffer.read(1 << 20):
            pass
    return _parsed(data)


def read_line() -> Mapping[str, Any] | None:
    """Read the JSON object on the next line of standard input, or return None at its end."""
    data = sys.stdin.buffer.readline(EVENT_PAYLOAD_BYTES + 1)
    return _parsed(data) if data else None


def _parsed(data: bytes) -> Mapping[str, Any]:
    if len(data) > EVENT_PAYLOAD_BYTES:
        raise MindyouError("limit_exceeded", "hosts.payload_too_large", limit=EVENT_PAYLOAD_BYTES >> 20)
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise MindyouError("invalid_argument", "hosts.payload_unreadable")
    return payload


def write_line(reply: Mapping[str, object]) -> None:
    """Write one line, unbuffered, so that a failure is raised before the answer is acknowledged."""
    data = json.dumps(reply).encode("ascii") + b"\n"
    while data:
        data = data[os.write(1, data) :]
