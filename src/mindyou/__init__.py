"""Reminders for AI agents. Say it once; it comes back at the right moment, in the right place.

The names in `__all__`, and those of `mindyou.compat`, are the public interface. They load on first use, because
the hook starts a new process for every event and cannot afford them.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mindyou.engine.api import Engine
    from mindyou.language.detect import detect, understand
    from mindyou.language.times import parse_time
    from mindyou.model.errors import MindyouError

__all__ = ["Engine", "MindyouError", "detect", "parse_time", "understand"]

_MODULES = {
    "Engine": "mindyou.engine.api",
    "MindyouError": "mindyou.model.errors",
    "detect": "mindyou.language.detect",
    "parse_time": "mindyou.language.times",
    "understand": "mindyou.language.detect",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'mindyou' has no attribute {name!r}")
    return getattr(__import__(_MODULES[name], fromlist=[name]), name)
