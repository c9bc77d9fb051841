"""A hook's standard input and output: one JSON object in, and lines of JSON out."""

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
