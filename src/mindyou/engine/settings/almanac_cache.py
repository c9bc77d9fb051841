"""Keeping the calendar libraries' answers in a local store, for as long as the libraries stay as they are."""

from functools import cache
from importlib.machinery import PathFinder

from mindyou.engine.settings.loading import file_stamp
from mindyou.schedule import almanac
from mindyou.store import state
from mindyou.store.database import Database

_NAME = "almanac"
_MOST_ANSWERS = 60


class Almanac:
    """Loads the cached answers when it is made. Make it before reading a request, and call `keep` after storing it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        # A process that already has answers may have got them from a library that has since been upgraded.
        self._is_fresh = not db.shared and not almanac.answers
        kept = state.read(db, state.EVERYONE, _NAME) if self._is_fresh else None
        if kept and kept["stamp"] == _stamp():
            almanac.answers.update(kept["answers"])
        self._known = len(almanac.answers)

    def keep(self) -> None:
        """Store the answers, if any are new and there are not too many."""
        if self._is_fresh and self._known < len(almanac.answers) <= _MOST_ANSWERS:
            state.write(self._db, state.EVERYONE, _NAME, {"stamp": _stamp(), "answers": dict(almanac.answers)})


@cache
def _stamp() -> str:
    """A value that changes when a calendar library is upgraded."""
    places = [spec and spec.origin for spec in map(PathFinder.find_spec, almanac.LIBRARIES)]
    return repr([place and file_stamp(place) for place in (*places, almanac.__file__)])
