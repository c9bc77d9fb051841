"""The rules' part in an event. The idle hook loads this, and whatever it leads to only when there is a reason.

`consult` does the slow work, outside any transaction. It leaves steps, which `items` runs inside the event's own.
A fault in either, other than the store's, is logged, and the event goes on without that part.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.event import CLOSING, OPENING, Event, Handover, Host, Item
from mindyou.store import agenda

if TYPE_CHECKING:
    from mindyou.model.rule import Rule

    Step = Callable[[], list[Item]]

# Some hosts show these without their server's name.
_OWN_TOOLS = (
    *("schedule_create", "schedule_list", "schedule_update", "schedule_delete"),
    *("reminder_add", "reminder_list", "reminder_update", "rule_draft", "rule_save"),
)


def consult(scope: Scope, conversation: Conversation, event: Event, host: Host, *, asked: bool) -> list[Step]:
    """Match the event against the rules, and learn from it. `asked` says that the prompt asks for a reminder."""
    steps: list[Step] = []
    with _logging_faults(scope):
        if event.compacted:
            from mindyou.store import rules as stored_rules

            stored_rules.forget_firings(scope.db, scope.owner, conversation.id, event.sub_agent or "")
        if scope.is_on and not _is_own_call(event):
            event = _as_rules_see_it(event, conversation)
            matched = _match(scope, conversation, event, host, steps)
            if conversation.attended and not event.sub_agent:
                _learn(scope, conversation, event, host, matched, asked, steps)
    return steps


def items(scope: Scope, steps: list[Step], in_flight: list[Handover]) -> list[Item]:
    """Run the steps. What is `in_flight` to the same agent is left out: parallel tool calls give advice once."""
    found: list[Item] = []
    for step in steps:
        with _logging_faults(scope), scope.db.transaction(scope.owner):
            found += step()
    claimed = {effect for handover in in_flight for effect in handover.effects}
    return [item for item in found if claimed.isdisjoint(item.effects)]


def mark_given(scope: Scope, handover: Handover) -> None:
    """Record that the host has the advice and the offers in this answer."""
    from mindyou.engine.rules import advising

    with _logging_faults(scope), scope.db.transaction(scope.owner):
        advising.mark_given(scope, handover)


def _match(scope: Scope, conversation: Conversation, event: Event, host: Host, steps: list[Step]) -> list[Rule]:
    rule_set = RuleSet(scope, event.folder)
    facts, candidates = None, []
    if index := rule_set.index(event):
        from mindyou.rules.facts import Facts

        facts = Facts(event, lambda: scope.local(scope.now))
        candidates = rule_set.candidates(index, facts)
    if not candidates and not agenda.has_held_advice(scope.db, scope.owner, conversation.id, event.sub_agent or ""):
        return []
    from mindyou.engine.rules.advising import Advice

    advice = Advice(rule_set, conversation, event, host)
    if facts:
        advice.match(candidates, facts)
    steps.append(advice.items)
    return advice.matched


def _learn(
    scope: Scope,
    conversation: Conversation,
    event: Event,
    host: Host,
    matched: list[Rule],
    asked: bool,
    steps: list[Step],
) -> None:
    key = (scope.db, scope.owner, conversation.id)
    if event.kind == "tool_error" or (event.kind in ("tool_success", "end") and agenda.has_failures(*key)):
        from mindyou.engine.rules import learning

        steps += learning.watch(scope, conversation, event, matched)
    elif event.kind == "prompt" and event.typed and "prompt" in host.injectable_events:
        from mindyou.language.remembering import asks_to_remember

        wished = not asked and asks_to_remember(event.text)
        if wished or agenda.has_new_drafts(*key):
            from mindyou.engine.rules import offering

            steps.append(partial(offering.items, scope, conversation, wished))


def _is_own_call(event: Event) -> bool:
    """What mindyou's tools and commands print is full of the very errors that rules look for."""
    command = (event.arguments or {}).get("command")
    return (isinstance(command, str) and command.startswith("mindyou ")) or any(
        name in _OWN_TOOLS or "mindyou" in name for name in event.tool_names
    )


def _as_rules_see_it(event: Event, conversation: Conversation) -> Event:
    """mindyou's own block is no part of a prompt, and a prompt that holds nothing else was not typed."""
    if event.kind == "prompt" and OPENING in event.text:
        before, _, rest = event.text.partition(OPENING)
        text = (before + rest.rpartition(CLOSING)[2]).strip()
        event = event._replace(text=text, typed=event.typed and bool(text))
    return event._replace(folder=event.folder or conversation.folder)


@contextmanager
def _logging_faults(scope: Scope) -> Iterator[None]:
    try:
        yield
    except StoreUnavailableError:
        raise
    except Exception as error:
        from mindyou.engine import faults

        faults.record(scope.runtime.home, "rules", error)
