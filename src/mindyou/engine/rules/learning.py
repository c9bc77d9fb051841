"""Noticing that a failed tool call was later put right."""

from collections.abc import Callable
from datetime import timedelta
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
        from mindyou.rules import lessons

        example = example_of(failure)
        if not example.text.strip() or lessons.kind_of(example) == "slip":
            return []
        return [partial(_keep, scope, conversation, example, lessons.signature(example))]
    if not agenda.has_failures(scope.db, scope.owner, conversation.id):
        return []
    failures = _recent(scope, conversation)
    if event.kind == "end" or not failures:
        stored_rules.clear_failures(scope.db, scope.owner, conversation.id)
        return []
    from mindyou.rules.related import is_related

    for number, earlier in failures.items():
        if is_related(earlier, event):
            from mindyou.engine.rules import drafts

            stored_rules.delete_failure(scope.db, scope.owner, conversation.id, number)
            drafts.propose(scope, earlier, conversation.id)
    return []


def _shows_error(failure: Event) -> bool:
    from mindyou.rules.causes import shows_error

    return shows_error(failure.text)


def _keep(scope: Scope, conversation: Conversation, failure: Event, signature: str) -> list[Item]:
    if failure not in _recent(scope, conversation).values():
        stored_rules.add_failure(scope.db, scope.owner, conversation.id, failure, scope.now)
        stored_rules.note_sighting(scope.db, scope.owner, signature, conversation.id)
    return []


def _recent(scope: Scope, conversation: Conversation) -> dict[int, Event]:
    return stored_rules.failures_since(scope.db, scope.owner, conversation.id, scope.now - _REMEMBERED)
