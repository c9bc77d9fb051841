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
from mindyou.engine.runtime import Runtime, Scope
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
_FULL_DISK_CUES = ("space", "quota", "full", "wrote only", "空间", "限额")


def consult(scope: Scope, conversation: Conversation, event: Event, host: Host, *, asked: bool) -> list[Step]:
    """Match the event against the rules, and learn from it. `asked` says that the prompt asks for a reminder."""
    steps: list[Step] = []
    with _logging_faults(scope):
        if event.compacted:
            from mindyou.store import rules as stored_rules

            stored_rules.forget_firings(scope.db, scope.owner, conversation.id, event.sub_agent or "")
        if scope.is_on and not _is_own_call(event):
            event = _as_rules_see_it(event, conversation)
            failure = _failure_in(event)
            matched = _match(scope, conversation, event, failure, host, steps)
            if conversation.attended and not event.sub_agent:
                _learn(scope, conversation, event, failure, host, matched, asked, steps)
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


def on_full_disk(runtime: Runtime, event: Event) -> list[Item]:
    """Return the advice for a full disk if the event calls for it, without the store, which is likely on that disk."""
    failure = _failure_in(event)
    if not (failure and any(map(failure.text.lower().__contains__, _FULL_DISK_CUES))):
        return []
    from mindyou.engine.rules.advising import item_of
    from mindyou.engine.settings import loading
    from mindyou.rules.facts import Facts
    from mindyou.rules.folders import rule_folders
    from mindyou.rules.matching import match
    from mindyou.rules.reading import load_rules

    scope = Scope(runtime, runtime.owner, settings=loading.from_file(runtime.home))
    folders = rule_folders(scope.settings.language, home=runtime.home, extra=runtime.extra_rules)
    rules = [rule for rule in load_rules(folders).rules if rule.name == "disk_space"]
    return [item_of(scope, rule) for rule in match(rules, Facts(failure, lambda: scope.local(scope.now))).rules]


def _failure_in(event: Event) -> Event | None:
    """Return the error that a tool's result is or may hide. A plain command that succeeded loads nothing."""
    arguments = event.arguments or {}
    command = str(arguments.get("command") or arguments.get("cmd") or "")
    if event.kind == "tool_error" and not _may_read(command):
        return event
    if event.kind != "tool_error" and not (event.kind == "tool_success" and any(sign in command for sign in "|;&\n")):
        return None
    from mindyou.rules.failures import failure_in

    return failure_in(event)


def _may_read(command: str) -> bool:
    """Whether the command names a program that prints stored text. If not, all its output is its own."""
    from mindyou.rules.readers import READERS, READING_VERBS

    words = command.lower().translate(str.maketrans("|;&()`'\"/", " " * 9)).split()
    return not (READERS.isdisjoint(words) and READING_VERBS.keys().isdisjoint(words))


def _match(
    scope: Scope, conversation: Conversation, event: Event, failure: Event | None, host: Host, steps: list[Step]
) -> list[Rule]:
    """Match every view of the event, add the step that gives the advice, and return the rules that matched."""
    views = [event] if event.kind != "tool_error" else []
    views += [failure] if failure else []
    # Compaction may come in the middle of a turn, and takes away the standing rules that went with its prompt.
    views += [Event("prompt", typed=False)] if event.compacted else []
    rule_set = RuleSet(scope, event.folder)
    found = []
    for view in views:
        if index := rule_set.index(view):
            from mindyou.rules.facts import Facts

            facts = Facts(view, lambda: scope.local(scope.now))
            if candidates := rule_set.candidates(index, facts):
                found.append((candidates, facts))
    if not found and not agenda.has_held_advice(scope.db, scope.owner, conversation.id, event.sub_agent or ""):
        return []
    from mindyou.engine.rules.advising import Advice

    advice = Advice(rule_set, conversation, event, host)
    for candidates, facts in found:
        advice.match(candidates, facts)
    steps.append(advice.items)
    return advice.matched


def _learn(
    scope: Scope,
    conversation: Conversation,
    event: Event,
    failure: Event | None,
    host: Host,
    matched: list[Rule],
    asked: bool,
    steps: list[Step],
) -> None:
    key = (scope.db, scope.owner, conversation.id)
    if failure or (event.kind in ("tool_success", "end") and agenda.has_failures(*key)):
        from mindyou.engine.rules import learning

        steps += learning.watch(scope, conversation, event, failure, matched)
    elif event.kind == "prompt" and event.typed and "prompt" in host.injectable_events:
        from mindyou.language.remembering import asks_to_remember

        wished = not asked and asks_to_remember(event.text)
        if wished or agenda.has_new_drafts(*key):
            from mindyou.engine.rules import offering

            steps.append(partial(offering.items, scope, conversation, wished))


def _is_own_call(event: Event) -> bool:
    """What mindyou's tools and commands print is full of the very errors that rules look for."""
    if any(name in _OWN_TOOLS or "mindyou" in name for name in event.tool_names):
        return True
    command = (event.arguments or {}).get("command")
    if not (isinstance(command, str) and "mindyou" in command):
        return False
    from mindyou.rules.failures import only_runs_mindyou

    return only_runs_mindyou(command)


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
