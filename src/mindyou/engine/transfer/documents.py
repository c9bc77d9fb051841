"""JSON as people save it."""

import json
import re

from mindyou.model.errors import MindyouError
from mindyou.model.limits import NESTING_DEPTH
from mindyou.schedule.shown import shown

_WIDE = {"，": ",", "：": ":", "\u3000": " ", "\u00a0": " "}
# A string that never closes takes the rest, which keeps the search linear.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_SLIPS = re.compile(rf"({_STRING})|//[^\n]*|([,，])(?=\s*+[\]}}])|[{''.join(_WIDE)}]", re.DOTALL)


class _Repeated(ValueError):
    pass


def parse(text: str, path: str) -> object:
    try:
        document = _loads(text)
    except RecursionError:
        raise too_deep(path) from None
    except _Repeated as error:
        raise MindyouError("invalid_file", "transfer.repeated_key", path=path, key=shown(error.args[0])) from None
    except ValueError as error:
        key = "transfer.not_json" if text.strip() else "transfer.empty_file"
        raise MindyouError("invalid_file", key, path=path, cause=error) from error
    level = [document]
    for _ in range(NESTING_DEPTH):
        level = [inner for outer in level for inner in _inside(outer) if isinstance(inner, dict | list)]
    if level:
        raise too_deep(path)
    return document


def too_deep(path: str) -> MindyouError:
    return MindyouError("limit_exceeded", "transfer.too_deep", path=path, limit=NESTING_DEPTH)


def _loads(text: str) -> object:
    """Full-width punctuation, `//` comments and a comma after the last item can mean only one thing."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except json.JSONDecodeError as error:
        if text[error.pos : error.pos + 1] not in (*_WIDE, "/", "]", "}", ","):
            raise
    mended = _SLIPS.sub(lambda found: found[1] or ("" if found[2] else _WIDE.get(found[0], "")), text)
    return json.loads(mended, object_pairs_hook=_without_repeats, strict=False)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Keeping only the last of two tasks with one key would lose the other unseen."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise _Repeated(key)
    return found


def _inside(value: object) -> list[object]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
