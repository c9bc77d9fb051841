"""Taking over Smart Reminder's files, once, when its drop-in is first used."""

import os

from mindyou import files
from mindyou.engine import faults
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer.formats import smart_reminder
from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES
from mindyou.store import state

_FOLDER = os.path.join("~", ".workbuddy", "smart-reminder")
_STATE = "adopted:{name}"
_DURING = "adopting Smart Reminder's files"
_MOST_NAMED = 5


def adopt(scope: Scope) -> list[str]:
    """Returns what is wrong with the files. That is said, and tried again, until they are mended or removed.

    Processes that start together may all import. Aliases see to it that each record is still stored once.
    """
    return [complaint for name in smart_reminder.FILES.values() for complaint in _adopt(scope, name)]


def _adopt(scope: Scope, name: str) -> list[str]:
    path, key = os.path.join(os.path.expanduser(_FOLDER), name), _STATE.format(name=name)
    # The files are one person's, and must not be handed to every owner of this machine's store in turn.
    whose = scope.owner if scope.db.shared else state.EVERYONE
    earlier = state.read(scope.db, whose, key)
    if (earlier and not earlier["complaints"]) or (stamp := _stamp(path)) is None:
        return []
    # Reading the same file again would bring back whatever has been deleted since.
    if earlier and earlier["stamp"] == stamp:
        return list(earlier["complaints"])
    try:
        complaints = _take(scope, path)
    except MindyouError as error:
        if error.code.startswith("store_"):
            raise
        faults.record(scope.runtime.home, _DURING, error)
        return [scope.say("reminder_engine.not_adopted", cause=error.phrase)]
    state.write(scope.db, whose, key, {"stamp": stamp, "complaints": complaints})
    return complaints


def _take(scope: Scope, path: str) -> list[str]:
    from mindyou.engine.transfer import documents, importing

    document = documents.parse(files.read_text(path, IMPORT_BYTES), path)
    if not smart_reminder.recognises(document):
        raise MindyouError("invalid_file", "reminder_engine.not_records", path=path)
    refused = importing.take(scope, [smart_reminder.read(scope, path, document)]).refused
    complaints = [each.say(scope.settings.language) for each in refused[:_MOST_NAMED]]
    if refused:
        summary = MindyouError("invalid_file", "reminder_engine.rows_left", count=len(refused), path=path)
        faults.record(scope.runtime.home, _DURING, summary)
        complaints.append(summary.explain(scope.settings.language))
    return complaints


def _stamp(path: str) -> list[int] | None:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        # Reading it will fail too, and say why.
        return []
    return [status.st_size, status.st_mtime_ns]
