"""Noticing that a failed tool call was later put right."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Event, Item
from mindyou.store import agenda
from mindyou.store import rules as stored_rules

if TYPE_CHECKING:
    from mindyou.model.rule import Rule

_REMEMBERED = timedelta(hours=1)
_EVER = datetime(1970, 1, 1, tzinfo=UTC)
_MOST_KEPT = 5


def watch(
    scope: Scope, conversation: Conversation, event: Event, failure: Event | None, matched: "list[Rule]"
) -> list[Callable[[], list[Item]]]:
    """Take a tool's result, with the failure that it is or may hide, or the conversation's end.

    Returns what is left for the event's transaction.
    """
    if any(rule.trigger == "tool_error" and rule.tests_text for rule in matched):
        return []
    if failure and (event.kind == "tool_error" or _shows_error(failure)):
        from mindyou.engine.rules.examples import example_of

        # Judging it is left until it is solved or dropped, since that is too slow for every failed call.
        return [partial(_keep, scope, conversation, example_of(failure))] if failure.text.strip() else []
    if not agenda.has_failures(scope.db, scope.owner, conversation.id):
        return []
    failures = _recent(scope, conversation)
    if event.kind == "end" or not failures:
        for unsolved in stored_rules.failures_since(scope.db, scope.owner, conversation.id, _EVER).values():
            _note_if_lesson(scope, conversation, unsolved)
        stored_rules.clear_failures(scope.db, scope.owner, conversation.id)
        return []
    from mindyou.rules.related import is_related

    for number, earlier in failures.items():
        if is_related(earlier, event):
            stored_rules.delete_failure(scope.db, scope.owner, conversation.id, number)
            if _note_if_lesson(scope, conversation, earlier):
                from mindyou.engine.rules import drafts

                drafts.propose(scope, earlier, conversation.id)
    return []


def _note_if_lesson(scope: Scope, conversation: Conversation, failure: Event) -> bool:
    """Record that the error happened in this conversation, unless it is a slip. Returns whether it did."""
    from mindyou.rules import lessons

    if lessons.kind_of(failure) == "slip":
        return False
    with scope.db.transaction(scope.owner):
        stored_rules.note_sighting(scope.db, scope.owner, lessons.signature(failure), conversation.id)
    return True


def _shows_error(failure: Event) -> bool:
    from mindyou.rules.failures import shows_error

    return shows_error(failure.text)


def _keep(scope: Scope, conversation: Conversation, failure: Event) -> list[Item]:
    key = (scope.db, scope.owner, conversation.id)
    if failure in _recent(scope, conversation).values():
        return []
    stored_rules.add_failure(*key, failure, scope.now)
    kept = stored_rules.failures_since(*key, _EVER)
    if len(kept) > _MOST_KEPT:
        # Drop the oldest of the commonest kind, so that a run of failing tests pushes out nothing else.
        kinds = [_kind_of_call(each) for each in kept.values()]
        stored_rules.delete_failure(*key, list(kept)[kinds.index(max(kinds, key=kinds.count))])
    return []


def _kind_of_call(failure: Event) -> list[str]:
    """Return the first word of the command, or else the tool's names."""
    return str((failure.arguments or {}).get("command", "")).split()[:1] or list(failure.tool_names)


def _recent(scope: Scope, conversation: Conversation) -> dict[int, Event]:
    return stored_rules.failures_since(scope.db, scope.owner, conversation.id, scope.now - _REMEMBERED)
