"""The two facts that only Codex's transcript holds. Its format is Codex's own, so nothing here may depend on it."""

import json
import os

_HEAD_BYTES = 1 << 13
_TAIL_BYTES = 1 << 22
_FIRST_TAIL_BYTES = 1 << 16


def began_scripted(path: object) -> bool:
    return b'"source":"exec"' in _read(path, _HEAD_BYTES).partition(b"\n")[0]


def call_failed(path: object, call_id: object) -> bool:
    """False if the record of the call is not near the end."""
    wanted = json.dumps(call_id).encode()
    for size in (_FIRST_TAIL_BYTES, _TAIL_BYTES):
        for line in reversed(_read(path, size, from_end=True).split(b"\n")):
            if wanted in line and b'"item_completed"' in line and (item := _item(line)).get("id") == call_id:
                return bool(item.get("exit_code")) or item.get("status") == "failed"
    return False


def _item(line: bytes) -> dict[str, object]:
    try:
        return dict(json.loads(line)["payload"]["item"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}


def _read(path: object, size: int, from_end: bool = False) -> bytes:
    # Opening a pipe would wait for ever.
    if not isinstance(path, str) or not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - size) if from_end else 0)
            return file.read(size)
    except OSError:
        return b""
