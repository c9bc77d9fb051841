"""Finding the reminders whose triggers an event in a conversation fires.

If any trigger waits, an event makes one indexed query on its own words. Only if that finds a candidate are the rules'
conditions loaded to test it.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.engine.runtime import Scope
from mindyou.model.event import Event, Host
from mindyou.rules.folders import project_root
from mindyou.store import agenda

if TYPE_CHECKING:
    from mindyou.model.conversation import Conversation
    from mindyou.model.reminder import Reminder
    from mindyou.model.rule import Operator
    from mindyou.model.trigger import Trigger
    from mindyou.rules.facts import Facts

_MOST_KEYS = 900
_PROMPT_CHARACTERS = 20_000


def matching(scope: Scope, conversation: Conversation, event: Event, host: Host) -> list[Reminder]:
    """Return the active reminders that this event fires. Nothing is changed, so call it before taking the lock."""
    event = event._replace(folder=event.folder or conversation.folder)
    ids = _candidates(scope, event, host)
    if not ids or not scope.is_on:
        return []
    from mindyou.store import reminders

    facts = _facts(scope, event)
    found = sorted(reminders.by_id(scope.db, scope.owner, ids).values(), key=lambda each: each.id)
    return [
        reminder
        for reminder in found
        if reminder.trigger
        and _is_for(reminder, reminder.trigger, conversation)
        and _holds(scope, reminder, reminder.trigger, facts, host)
    ]


def _candidates(scope: Scope, event: Event, host: Host) -> list[int]:
    """Return the ids of the reminders whose triggers could match, judged by one word of each."""
    db, owner = scope.db, scope.owner
    if not agenda.has_triggers(db, owner):
        return []
    if event.tool_names:
        from mindyou.model.trigger import keys_of_call
        from mindyou.rules.facts import argument, head_and_tail

        command, paths = (head_and_tail(" ".join(argument(event, name))) for name in ("command", "file_path"))
        keys = keys_of_call(command, f"{paths} {event.folder or ''}") if command or paths else []
        if len(keys) > _MOST_KEYS:
            return agenda.waiting_of_kind(db, owner, "path") + agenda.waiting_of_kind(db, owner, "command")
        return agenda.waiting_for(db, owner, keys) if keys else []
    if event.sub_agent or event.compacted:
        return []
    if event.kind in ("output", "end"):
        return agenda.waiting_for(db, owner, ["turn_end:"])
    is_typed = event.kind == "prompt" and event.typed
    found = agenda.waiting_of_kind(db, owner, "topic", event.text[:_PROMPT_CHARACTERS].casefold()) if is_typed else []
    if event.folder and (is_typed or event.kind == "start"):
        found += agenda.waiting_of_kind(db, owner, "project", event.folder.casefold())
    return found


def _is_for(reminder: Reminder, trigger: Trigger, conversation: Conversation) -> bool:
    """A bound reminder, or one for a turn's end, fires only in its own conversation; any other where a person is."""
    has_own = reminder.bound or (trigger.kind == "turn_end" and reminder.conversation is not None)
    return reminder.status == "active" and (
        reminder.conversation == conversation.id if has_own else conversation.attended
    )


def _holds(scope: Scope, reminder: Reminder, trigger: Trigger, facts: Facts, host: Host) -> bool:
    event, value = facts.event, trigger.value or ""
    if trigger.kind == "topic":
        return all(_meets(facts, "user_prompt", "has_keyword", *_forms(word)) for word in value.split())
    if trigger.kind == "project":
        return _is_project(scope, value, event.folder or "")
    if trigger.kind == "turn_end":
        return True
    # A host that would drop the answer fires it with the call's result instead.
    is_held = trigger.kind == "command" and host.holds
    if event.kind == "before_tool" and not (is_held or "before_tool" in host.injectable_events):
        return False
    if any("mindyou" in name or name.startswith(("reminder_", "schedule_")) for name in event.tool_names):
        return False
    from mindyou.rules import shell

    commands = facts.values("command")
    if trigger.kind == "command":
        return _is_within(event.folder, reminder.project) and any(shell.runs(each, value) for each in commands)
    named = (*facts.values("file_path"), *(path for each in commands for path in shell.paths(each)))
    return any(_is_path(scope, reminder, value, each, event) for each in named)


def _is_path(scope: Scope, reminder: Reminder, wanted: str, named: str, event: Event) -> bool:
    """Whether a path in a tool call is the wanted file, or is in the wanted folder, within the reminder's project."""
    wanted, named = (scope.runtime.user_home + each[1:] if each.startswith("~/") else each for each in (wanted, named))
    path = os.path.normpath(os.path.join(event.folder or "", named))
    if not os.path.isabs(wanted):
        if not _is_within(path, reminder.project):
            return False
        # The folders above a project are no part of it, or `src` would match all of ~/src/shop.
        top = reminder.project or (event.folder if event.folder and _is_within(path, event.folder) else None)
        path = os.path.relpath(path, top) if top else path
    # Brackets may be part of a name, as in pages/[id].tsx.
    globs = dict.fromkeys(each.rstrip("/") for each in (wanted, wanted.replace("[", "[[]")))
    facts = _facts(scope, event, file_path=path)
    return _meets(facts, "file_path", "glob_match", *globs, *(f"{glob}/" for glob in globs))


def _is_project(scope: Scope, wanted: str, folder: str) -> bool:
    """Whether the folder is in the project with this path, or with this in its name."""
    if wanted.startswith("~") or os.path.isabs(wanted):
        return _is_within(folder, scope.runtime.user_home + wanted[1:] if wanted.startswith("~") else wanted)
    top = project_root(folder, scope.runtime.user_home) or folder
    # A package of a larger repository counts too.
    own = folder if "/" in wanted else os.path.relpath(folder, os.path.dirname(top) or ".")
    facts = _facts(scope, Event("start"), project=own)
    return all(_meets(facts, "project", "has_keyword", word) for word in wanted.split())


def _is_within(path: str | None, folder: str | None) -> bool:
    """Whether the path is the folder or lies in it. Every path lies in None."""
    if folder is None or path is None:
        return folder is None
    inner, outer = (os.path.normcase(os.path.realpath(each)) for each in (path, folder))
    return os.path.join(inner, "").startswith(os.path.join(outer, ""))


def _forms(word: str) -> tuple[str, ...]:
    """Return the word in the singular and the plural."""
    return (word, f"{word}s", word.removesuffix("s")) if word.isascii() and len(word) > 3 else (word,)


def _facts(scope: Scope, event: Event, **given: str) -> Facts:
    from mindyou.rules.facts import Facts

    return Facts(event, lambda: scope.local(scope.now), given)


def _meets(facts: Facts, field: str, operator: Operator, *values: str) -> bool:
    from mindyou.model.rule import Condition
    from mindyou.rules.matching import holds
    from mindyou.rules.patterns import Budget, OutOfTime

    try:
        return holds(Condition(field, operator, values), facts, Budget())
    except OutOfTime:
        return False
