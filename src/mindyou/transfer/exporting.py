"""Exporting an owner's data: `export` makes the text, and `save` writes it to files."""

import json
import os
from collections.abc import Mapping
from typing import Literal, NamedTuple

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES
from mindyou.model.reminder import Reminder
from mindyou.model.text import with_controls_escaped
from mindyou.store import reminders
from mindyou.transfer.formats import smart_reminder

Format = Literal["json", "ics", "smart-reminder"]


class Export(NamedTuple):
    text: str
    files: Mapping[str, str]
    """The text of each file, by name, for a format that is a folder."""
    reminders: int
    notes: list[Phrase]
    """What the format cannot hold."""
    faults: list[Phrase]
    """What is missing because it could not be read."""


def export(scope: Scope, form: Format) -> Export:
    """Write all of the owner's reminders in this format, with notes on what it cannot hold."""
    scope.require_sound_config()
    everything = reminders.of_owner(scope.db, scope.owner, closed_too=True)
    faults = [phrase("store.unreadable_reminder", id=each) for each in reminders.unreadable_ids(scope.db, scope.owner)]
    if form == "smart-reminder":
        return _for_smart_reminder(scope, everything, faults)
    if form == "ics":
        from mindyou.transfer.formats import ics_writing

        text, notes = ics_writing.write(scope, everything)
        notes += _triggers_lost(everything)
    else:
        from mindyou.transfer.formats import native

        text, broken_rules = native.write(scope, everything)
        notes, faults = [], faults + broken_rules
    if len(text.encode()) > IMPORT_BYTES:
        notes.append(phrase("transfer.too_large_to_return", limit=IMPORT_BYTES // 2**20))
    return Export(text, {}, len(everything), notes, faults)


def save(made: Export, path: str, *, replace: bool) -> None:
    """Write the export to a file or a folder. If any file exists and `replace` is false, write none."""
    targets = {os.path.join(path, name): text for name, text in made.files.items()} or {path: made.text}
    for target in filter(os.path.lexists, targets):
        if not os.path.isfile(target):
            raise MindyouError("invalid_argument", "transfer.not_a_file", field="output", path=target)
        if not replace:
            raise MindyouError("already_exists", "transfer.in_the_way", field="output", path=target)
    for target, text in targets.items():
        files.write_text(target, text)


def _for_smart_reminder(scope: Scope, everything: list[Reminder], faults: list[Phrase]) -> Export:
    shared = sorted((each for each in everything if not each.bound), key=lambda each: each.created_at)
    lists = {
        "pending": [smart_reminder.record_of(scope, each) for each in shared if each.is_open],
        "history": [smart_reminder.record_of(scope, each) for each in shared if not each.is_open],
    }
    losses = {
        "transfer.bound_left_out": len(everything) - len(shared),
        "transfer.repeats_lost": sum(each.is_open and each.repeats for each in shared),
        "transfer.warnings_lost": sum(each.is_open and each.warns for each in shared),
        "transfer.clocks_lost": sum(each.is_open and each.timed for each in shared),
        "transfer.pauses_lost": sum(each.status == "paused" for each in shared),
    }
    notes = [phrase(key, count=count) for key, count in losses.items() if count] + _triggers_lost(shared)
    texts = {smart_reminder.FILES[name]: _indented(records) for name, records in lists.items()}
    return Export(_indented(lists), texts, len(shared), notes, faults)


def _triggers_lost(written: list[Reminder]) -> list[Phrase]:
    count = sum(each.trigger_key is not None for each in written)
    return [phrase("transfer.triggers_lost", count=count)] if count else []


def _indented(value: object) -> str:
    return with_controls_escaped(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"
