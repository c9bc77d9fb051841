"""Taking back the two changes to rules that an edit cannot: accepting a draft, and mending a broken file."""

import os
from datetime import datetime

from mindyou import files
from mindyou.engine.reminders import undoing
from mindyou.engine.rules import library, storage
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.model.rule import Draft, Rule
from mindyou.store import rules as stored_rules


def ticket_for_accepting(scope: Scope, draft: Draft, saved: Rule) -> str:
    """Return the text that `unaccept` needs. The draft keeps the advice that it was accepted with."""
    rule = draft.rule._replace(advice=saved.advice).to_json()
    kept = [rule, draft.example, draft.created_at.isoformat(), draft.conversation]
    return undoing.seal(scope, "draft", [saved.name, storage.text_of(scope, saved), kept])


def unaccept(scope: Scope, ticket: str) -> None:
    """Erase the rule, and let its draft wait again. Refused if the rule has changed."""
    name, text, (rule, fields, created_at, conversation) = undoing.unseal(scope, "draft", ticket)
    example = Event(*fields)
    example = example._replace(tool_names=tuple(example.tool_names))
    if library.text_of(scope, library.get(scope, name, example.folder)) != text:
        raise MindyouError("schedule_conflict", "reminders.too_late_to_undo", title=name)
    draft = Draft(scope.owner, 0, Rule.from_json(rule), example, datetime.fromisoformat(created_at), "offered")
    library.remove(scope, name, example.folder)
    stored_rules.add_draft(scope.db, draft._replace(conversation=conversation))


def ticket_for_mending(scope: Scope, path: str, broken_text: str) -> str:
    """Return the text that `unmend` needs, for a file that has just been mended."""
    return undoing.seal(scope, "file", [path, broken_text, files.read_text(path, RULE_FILE_BYTES)])


def unmend(scope: Scope, ticket: str) -> None:
    """Give the file its broken text again. Refused if it has changed."""
    path, broken_text, mended_text = undoing.unseal(scope, "file", ticket)
    if os.path.islink(path) or files.read_text(path, RULE_FILE_BYTES) != mended_text:
        raise MindyouError("schedule_conflict", "reminders.too_late_to_undo", title=os.path.basename(path))
    files.write_text(path, broken_text)
