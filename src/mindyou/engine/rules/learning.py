"""Noticing that a failed tool call was later put right."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Event, Item
from mindyou.store import rules as stored_rules

if TYPE_CHECKING:
    from mindyou.model.rule import Rule

_REMEMBERED = timedelta(hours=1)


def watch(
    scope: Scope, conversation: Conversation, event: Event, matched: "list[Rule]"
) -> list[Callable[[], list[Item]]]:
    """Takes a tool's result or the conversation's end. Returns what is left for the event's transaction."""
    if event.kind == "tool_error":
        if any(condition.field == "event_text" for rule in matched for condition in rule.all_of):
            return []
        from mindyou.engine.rules.examples import example_of

        return [partial(_keep, scope, conversation, example_of(event))]
    failures = _recent(scope, conversation)
    if event.kind == "end" or not failures:
        stored_rules.clear_failures(scope.db, scope.owner, conversation.id)
        return []
    from mindyou.rules.related import is_related

    for number, failure in failures.items():
        if is_related(failure, event):
            from mindyou.engine.rules import drafts

            stored_rules.delete_failure(scope.db, scope.owner, conversation.id, number)
            drafts.propose(scope, failure, conversation.id)
    return []


def _keep(scope: Scope, conversation: Conversation, failure: Event) -> list[Item]:
    if failure not in _recent(scope, conversation).values():
        stored_rules.add_failure(scope.db, scope.owner, conversation.id, failure, scope.now)
    return []


def _recent(scope: Scope, conversation: Conversation) -> dict[int, Event]:
    return stored_rules.failures_since(scope.db, scope.owner, conversation.id, scope.now - _REMEMBERED)
