"""Telling from its content what a file is, and which files of a folder are worth a look."""

import glob
import os
import re
from functools import partial
from typing import NoReturn

from mindyou import files
from mindyou.catalogue import phrase
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer import documents
from mindyou.engine.transfer.formats import bach, dsh, hermes, rule_files, smart_reminder, whole_reading
from mindyou.engine.transfer.rows import Remark, Row, Source
from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES
from mindyou.store import foreign

# Where the other systems keep their files, seen from the folder that a person would name.
_PLACES = ("*", "data/*", "storages/schedule.*", "smart-reminder/*.json", "*/SKILL.md")
_SUFFIXES = (".json", ".db", ".sqlite", ".sqlite3", ".ics", ".md")
_CALENDAR = re.compile(r"\s*BEGIN\s*[:：]\s*(?:VCALENDAR|VEVENT|VTODO)", re.IGNORECASE)
_FOLD_IN_CHARACTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
_FRONT_MATTER = re.compile(r"\s*---")
_JSON = re.compile(r"\s*(?:[\[{]|//)")


def recognise(scope: Scope, path: str) -> list[Source]:
    """Changes nothing. In a folder, a file that cannot be read becomes a refused row."""
    if os.path.isdir(path):
        found = {name: _in_folder(scope, name) for name in _candidates(path)}
        if not any(found.values()):
            raise MindyouError("invalid_file", "transfer.nothing_in_folder", path=path)
        return [source or _passed_over(name) for name, source in found.items()]
    if source := _file(scope, path):
        return [source]
    raise MindyouError("invalid_file", "transfer.unrecognised", path=path)


def _candidates(folder: str) -> list[str]:
    names = {
        name for place in _PLACES for name in glob.glob(place, root_dir=folder) if name.lower().endswith(_SUFFIXES)
    }
    # Of two records with one id, the pending one should keep it.
    in_order = sorted(names, key=lambda name: (os.path.basename(name).lower() != "pending.json", name))
    return [path for name in in_order if os.path.isfile(path := os.path.join(folder, name))]


def _in_folder(scope: Scope, path: str) -> Source | None:
    try:
        return _file(scope, path)
    except MindyouError as error:
        return Source(path, [Row("", partial(_refuse, error))])


def _passed_over(path: str) -> Source:
    return Source(path, [Row("", partial(Remark, [phrase("transfer.passed_over", path=path)]))])


def _refuse(error: MindyouError) -> NoReturn:
    raise error


def _file(scope: Scope, path: str) -> Source | None:
    try:
        if foreign.is_database(path):
            return _database(scope, path)
        text = _text(path)
        if _CALENDAR.match(text):
            from mindyou.engine.transfer.formats import ics_reading

            return ics_reading.read(scope, path, text)
        if _FRONT_MATTER.match(text):
            return rule_files.read(path, text)
        if path.lower().endswith(".json") or (_JSON.match(text) and not path.lower().endswith(".md")):
            return _document(scope, path, documents.parse(text, path))
    except MemoryError:
        raise MindyouError("limit_exceeded", "transfer.out_of_memory", path=path) from None
    return None


def _text(path: str) -> str:
    data = files.read_bytes(path, IMPORT_BYTES)
    if b"BEGIN:VCALENDAR" in data[:100].upper():
        # Some programs fold a long line in the middle of a character, which no decoder would get past.
        data = _FOLD_IN_CHARACTER.sub(b"", data)
    return files.decode(data, path)


def _database(scope: Scope, path: str) -> Source | None:
    with foreign.opened(path) as database:
        if {"content", "task_date"} <= database.columns("tasks"):
            return hermes.read(scope, path, database.rows("tasks"))
        if {"message", "trigger_condition"} <= database.columns("reminders"):
            return bach.read(path, database.rows("reminders"))
        if {"key", "value"} <= database.columns("u_schedule_tasks"):
            return dsh.read_table(scope, path, database.rows("u_schedule_tasks"))
    return None


def _document(scope: Scope, path: str, document: object) -> Source | None:
    if whole_reading.recognises(document):
        return whole_reading.read(scope, path, document)
    if dsh.recognises(document):
        return dsh.read(scope, path, document)
    if smart_reminder.recognises(document):
        return smart_reminder.read(scope, path, document)
    if isinstance(document, list) and bach.recognises(document):
        return bach.read(path, document)
    return None
