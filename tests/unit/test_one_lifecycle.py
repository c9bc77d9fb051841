"""Only `model/lifecycle.py` changes the state of a reminder or a delivery, and only `saving.py` stores one.

The scan reads source text and knows no types, so it suspects every `_replace` whose keywords would fit either value.
"""

import ast
import re
from pathlib import Path

import pytest

import mindyou
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder

SOURCE = Path(mindyou.__file__).parent
LIFECYCLE, SAVING = "model/lifecycle.py", "engine/reminders/saving.py"
KINDS = {"reminders": Reminder, "deliveries": Delivery}

# What a reminder or a delivery is, as against its state. A new field counts as state until it is listed here.
CONTENT = {
    *("owner", "id", "title", "text", "language", "author", "created_at", "updated_at", "revision", "schedule"),
    *("time_text", "source", "alias", "conversation", "bound", "channels", "until_done", "important"),
    *("expires_after", "nag", "reminder_id", "destination", "round", "reason", "source_version"),
    *("trigger", "project", "stop_condition"),
}
STATE = {kind: set(kind._fields) - CONTENT for kind in KINDS.values()}

# Variables that hold some other value with a field of the same name.
OTHER_VALUES = {"draft", "outcome"}
HOLD_NO_REMINDERS = ("language/", "schedule/", "engine/settings/")
ALLOWED = {
    "transfer/formats/native.py": ({"cause", "undo", "outcome"}, "masks the texts in an export, and changes no state"),
    "compat/bach.py": ({"{}"}, "its `reminders` table is in another program's database"),
}


def writes(source, path=""):
    """Return the line and the name of each write that the file may not make."""
    tree = ast.parse(source)
    imported = {
        alias.asname or alias.name: kind
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        for kind in STATE
        if (node.module, alias.name) == (kind.__module__, kind.__name__)
    }
    found = set()
    for top in tree.body:
        asks_lifecycle = any(isinstance(node, ast.Name) and node.id == "lifecycle" for node in ast.walk(top))
        pieces = {id(piece) for node in ast.walk(top) if isinstance(node, ast.JoinedStr) for piece in node.values}
        for node in ast.walk(top):
            names = set()
            if isinstance(node, ast.Call):
                names = replaced(node) | constructed(node, imported) | stored(node, path)
            elif isinstance(node, ast.Constant | ast.JoinedStr) and id(node) not in pieces:
                names = updated(node) - ({"{}"} if asks_lifecycle else set())
            found |= {(node.lineno, name) for name in names - ALLOWED.get(path, (set(), ""))[0]}
    return sorted(found)


def keywords(call):
    return {keyword.arg or "**" for keyword in call.keywords}


def replaced(call):
    if getattr(call.func, "attr", None) != "_replace" or getattr(call.func.value, "id", None) in OTHER_VALUES:
        return set()
    given = keywords(call)
    return {name for kind in STATE if given <= {*kind._fields, "**"} for name in given & {*STATE[kind], "**"}}


def constructed(call, imported):
    name, _, method = ast.unparse(call.func).partition(".")
    if name not in imported or method not in ("", "_make"):
        return set()
    if method or any(isinstance(argument, ast.Starred) for argument in call.args):
        return {"*"}
    kind = imported[name]
    return {*kind._fields[: len(call.args)], *keywords(call)} & {*STATE[kind], "**"}


def stored(call, path):
    name = ast.unparse(call.func)
    is_write = re.fullmatch(r"(reminders|deliveries)(\.TABLE)?\.(insert|update)\w*", name)
    return {name} if is_write and path != SAVING else set()


def updated(node):
    """The state columns that an SQL string assigns. `{}` stands for columns that are filled in at run time."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
    names = set()
    for table, assignments in re.findall(r"(?is)UPDATE\s+(reminders|deliveries)\s+SET\s(.*?)(?:\bWHERE\b|$)", text):
        names |= set(re.findall(r"(?:^|,)\s*(\w+(?=\s*=)|\{\})", assignments)) & {*STATE[KINDS[table.lower()]], "{}"}
    return names


def test_nothing_but_the_lifecycle_writes_its_fields():
    paths = {file.relative_to(SOURCE).as_posix(): file for file in SOURCE.rglob("*.py")}
    assert {LIFECYCLE, SAVING, *ALLOWED} <= paths.keys()
    found = [
        f"{path}:{line} writes {name}"
        for path, file in sorted(paths.items())
        if not path.startswith((LIFECYCLE, *HOLD_NO_REMINDERS))
        for line, name in writes(file.read_text(encoding="utf-8"), path)
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("planted", "name"),
    [
        ("found._replace(status='done')", "status"),
        ("[each._replace(text='x', due_since=None) for each in found]", "due_since"),
        ("load().push._replace(state='sent')", "state"),
        ("found._replace(**changes)", "**"),
        ("Reminder(owner, 1, raise_at=now)", "raise_at"),
        ("Reminder(owner, 1, 't', 't', 'en', 'user', now, now, 'done')", "status"),
        ("Reminder._make(values)", "*"),
        ("Sent(*values)", "*"),
        ("Sent(owner, 1, send_at=now)", "send_at"),
        ("db.run('UPDATE reminders SET title = ?,' ' closed_at = ? WHERE id = ?')", "closed_at"),
        ("db.run(f'update deliveries set attempts = attempts + 1 where {mine}')", "attempts"),
        ("db.run(f'UPDATE deliveries SET {column} = ?')", "{}"),
        ("deliveries.update(db, changed)", "deliveries.update"),
        ("reminders.TABLE.update(db, changed, ['status'])", "reminders.TABLE.update"),
    ],
)
def test_the_scan_finds_a_planted_write(planted, name):
    imports = "from mindyou.model.reminder import Reminder; from mindyou.model.delivery import Delivery as Sent"
    assert writes(f"{imports}\n{planted}") == [(2, name)]


@pytest.mark.parametrize(
    "harmless",
    [
        "found._replace(title='tea')",
        "proposal._replace(rule=rule, state='offered')",
        "db.run('UPDATE deliveries SET lease_until = ? WHERE state = ?')",
    ],
)
def test_the_scan_passes_what_changes_no_state(harmless):
    assert writes(harmless) == []
