"""Importing a file or a folder: `recognise` reads it into rows, and `import_sources` stores them."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from typing import NoReturn

from mindyou import files
from mindyou.catalogue import phrase
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES
from mindyou.rules.finding import find_rule_files
from mindyou.rules.instructions import is_instruction_file
from mindyou.schedule.arguments import out_of_range
from mindyou.store import foreign
from mindyou.transfer import import_rules
from mindyou.transfer.formats import bach, dsh, hermes, native, smart_reminder
from mindyou.transfer.import_reminders import ReminderImport
from mindyou.transfer.import_rules import RuleImport
from mindyou.transfer.records import parse_json
from mindyou.transfer.rows import Change, Comment, IncomingReminder, IncomingRule, Place, Remark, Report, Row, Source

# Where the other systems keep their files, seen from the folder that a person would name.
_PLACES = ("*", "data/*", "storages/schedule.*", "smart-reminder/*.json", "*/SKILL.md")
_SUFFIXES = (".json", ".db", ".sqlite", ".sqlite3", ".ics", ".md")
_CALENDAR = re.compile(rb"[\s\x80-\xff]*BEGIN\s*(?::|[\x1a\x80-\xff]{2,3})\s*(?:VCALENDAR|VEVENT|VTODO)", re.IGNORECASE)
_OPENING_BYTES = 4096
_FOLD_IN_CHARACTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
_FRONT_MATTER = re.compile(r"\s*---")
_JSON = re.compile(r"\s*(?:[\[{]|//)")


def import_sources(
    scope: Scope, sources: Sequence[Source], *, dry_run: bool = False, on_row: Callable[[], object] = lambda: None
) -> Report:
    """Store the rows, and report what became of them. A refused row never stops the rest.

    A failure of the store is raised. What was stored by then stays, and the next import skips it.
    """
    scope.require_sound_config()
    run = _Run(scope, dry_run)
    for source in sources:
        for row in source.rows:
            run.take(Place(source.path, row.label), row)
            on_row()
        run.reminders.finish(source.last_id)
    run.rules.finish()
    return run.report


class _Run:
    """One import: it sends each row to the code that stores its kind, and notes refusals in the report."""

    def __init__(self, scope: Scope, dry_run: bool) -> None:
        self._dry_run = dry_run
        self.report = Report()
        self.reminders = ReminderImport(scope, self.report, dry_run)
        self.rules = RuleImport(scope, self.report, dry_run)

    def take(self, place: Place, row: Row) -> None:
        try:
            found = row.read()
            if isinstance(found, IncomingReminder):
                self.reminders.add(place, found)
            elif isinstance(found, IncomingRule):
                self.rules.add(place, found)
            elif isinstance(found, Change):
                self._change(found)
            else:
                self.report.notes += [Comment(place, note) for note in found.notes]
        except OverflowError:
            self.report.refused.append(Comment(place, out_of_range().phrase))
        except MindyouError as error:
            if error.code.startswith("store_"):
                raise
            self.report.refused.append(Comment(place, error.phrase))

    def _change(self, change: Change) -> None:
        self.reminders.flush()
        if not self._dry_run:
            change.make()
        self.report.settings += change.is_setting


def recognise(scope: Scope, path: str) -> list[Source]:
    """Read a file, or the likely files of a folder, telling each format from its content. Nothing is stored.

    In a folder, a file that cannot be read becomes a refused row, and one in no known format a note.
    """
    if os.path.isdir(path):
        found = {name: _in_folder(scope, name) for name in _candidates(path)}
        # An agent's whole home may hold hundreds of skills, so only a folder of nothing but rules is searched deeply.
        if all(name.lower().endswith(".md") for name, source in found.items() if source):
            below = find_rule_files(path)
            found |= {name: _in_folder(scope, name) for name in below.files if name not in found}
            found |= {name: None for name in below.skipped if name not in found}
        if not any(found.values()):
            raise MindyouError("invalid_file", "transfer.nothing_in_folder", path=path)
        return [source or _passed_over(name) for name, source in found.items()]
    if source := _file(scope, path):
        return [source]
    raise MindyouError("invalid_file", "transfer.unrecognised", path=path)


def _candidates(folder: str) -> list[str]:
    """List the folder's files that may be importable."""
    names = {
        name for place in _PLACES for name in glob.glob(place, root_dir=folder) if name.lower().endswith(_SUFFIXES)
    }
    # pending.json goes first, so that its record keeps an id that history.json also uses.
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
    """Read one file. Return None if it is in no known format."""
    try:
        if foreign.is_database(path):
            return _database(scope, path)
        data = files.read_bytes(path, IMPORT_BYTES)
        if _is_calendar(data):
            from mindyou.transfer.formats import ics_reading

            if b"\0" not in data[:_OPENING_BYTES]:
                # Some programs fold a long line in the middle of a character, which no decoder would get past.
                data = _without_folds_in_characters(data)
            # Calendars come from all over the world, so a doubtful one is not assumed to be Chinese.
            data = files.as_utf8(data, path, strict=True)
            return ics_reading.read(scope, path, data)
        text = files.decode(data, path)
        del data
        if _FRONT_MATTER.match(text) or is_instruction_file(path):
            return import_rules.read_file(path, text)
        if path.lower().endswith(".json") or (_JSON.match(text) and not path.lower().endswith(".md")):
            return _document(scope, path, parse_json(text, path))
    except MemoryError:
        raise MindyouError("limit_exceeded", "transfer.out_of_memory", path=path) from None
    return None


def _is_calendar(data: bytes) -> bool:
    """Judge by its first words, which are ASCII in a narrow or a wide encoding, but for a full-width colon."""
    return _CALENDAR.match(data[:_OPENING_BYTES].replace(b"\0", b"")) is not None


def _without_folds_in_characters(data: bytes) -> bytes:
    """Unlike `re.sub`, this keeps no list of the pieces, which for a large file would double its size."""
    if not _FOLD_IN_CHARACTER.search(data):
        return data
    joined, view, start = BytesIO(), memoryview(data), 0
    for fold in _FOLD_IN_CHARACTER.finditer(data):
        joined.write(view[start : fold.start()])
        start = fold.end()
    joined.write(view[start:])
    return joined.getvalue()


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
    if native.recognises(document):
        return native.read(scope, path, document)
    if dsh.recognises(document):
        return dsh.read(scope, path, document)
    if smart_reminder.recognises(document):
        return smart_reminder.read(scope, path, document)
    if isinstance(document, list) and bach.recognises(document):
        return bach.read(path, document)
    return None
