"""The path of an event: values in, and one answer out. `docs/architecture.md` walks through it.

A hook runs this in a new process for every prompt and tool call. So each step sits behind a cheap gate, and is
imported only once the gate has passed.
"""

from __future__ import annotations

from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from mindyou.engine.conversations import injection, outage, presence
from mindyou.engine.rules import consulting
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.triggers import matching
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError, StoreUnavailableError, is_store_failure
from mindyou.model.event import CLOSING, OPENING, Answer, Effect, Event, Handover, Host, Item
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.text import clean, language_of
from mindyou.store import agenda, answers, conversations
from mindyou.store.database import UNLIMITED, time_limit

if TYPE_CHECKING:
    from mindyou.engine.conversations.capture import Outcome, Parsed
    from mindyou.engine.rules.consulting import Step
    from mindyou.model.reminder import Reminder

MARKER_PREFIX = "mindyou-wake:"
"""A wake carries its token after this, and is confirmed when the host sends it back as a prompt."""

_TIME_INTERVAL = timedelta(minutes=10)
# A write is the slowest part of a hook, so a tool call moves `seen_at` only when it is this far behind.
_SEEN_PRECISION = timedelta(seconds=5)


class _Work:
    """What an event has found to do, before it takes the lock. `triggered` are those whose triggers it matches.

    As a NamedTuple it would compile the names of these types, which costs a hook over a millisecond.
    """

    def __init__(
        self, parsed: Parsed | None, has_due: bool, triggered: list[Reminder], advice: list[Step], notices: list[Item]
    ) -> None:
        self.parsed, self.has_due, self.triggered = parsed, has_due, triggered
        self.advice, self.notices = advice, notices


def handle(scope: Scope, conversation_id: str, event: Event, host: Host) -> Answer:
    """Store what the event means, and return what to tell the model. Hand that over, then acknowledge its token."""
    _require_name(conversation_id, "conversation")
    if event.id is not None:
        _require_name(event.id, "event_id")
    event, markers = _cleaned(event)

    # 1. Do the slow work with no lock held. A tool call with nothing to do ends here.
    work = _prepare(scope, conversation_id, event, host, markers)
    if not (_is_turn_event(event) or work.has_due or work.triggered or work.advice or work.notices):
        _note_tool_call(scope, conversation_id, event, host)
        return _earlier_answer(scope, conversation_id, event) or injection.nothing()

    with scope.db.transaction(scope.owner):
        if earlier := _earlier_answer(scope, conversation_id, event):
            return earlier
        # 2. Confirm or requeue what this conversation was handed before.
        if _is_turn_event(event) and not _follow_up(scope, conversation_id, event, host, markers):
            return injection.nothing(stale_wake=True)
        # 3. Record the event on its conversation.
        conversation = _record(scope, conversation_id, event, host)
        # 4. Carry out what the user asked for.
        outcomes = _carry_out(scope, conversation, work.parsed)
        items = [*work.notices, *(outcome.item for outcome in outcomes)]
        captured = tuple(outcome.stored for outcome in outcomes if outcome.stored)
        # 5. Collect what is due, what the event triggers, the time, and what the rules advise.
        items += _due_items(scope, conversation, event, host, work.parsed)
        # A request that is said again must not fire its own trigger.
        items += _triggered_items(scope, event, host, [each for each in work.triggered if each.id not in captured])
        items += _time_items(scope, conversation) if event.kind == "prompt" else []
        items += _advice_items(scope, conversation, event, work.advice)
        # 6. Pack one answer, and store what acknowledging it will change.
        return _answer(scope, conversation, event, host, _deliverable(scope, event, host, items), captured)


def handle_or_keep(runtime: Runtime, conversation_id: str, event: Event, host: Host) -> Answer:
    """Like `handle`, but if that fails on a typed request, keep the request for later and tell the model so."""
    try:
        return handle(runtime.scope(), conversation_id, event, host)
    except Exception as error:
        is_refusal = isinstance(error, MindyouError) and not is_store_failure(error)
        answer = None if is_refusal else keep(runtime, conversation_id, event, host)
        if answer is None:
            raise
        outage.note_failure(runtime, error)
        return answer


def keep(runtime: Runtime, conversation_id: str, event: Event, host: Host) -> Answer | None:
    """Keep a typed request, or advise on a full disk, without the store. Returns what to tell the model, or None."""
    event, markers = _cleaned(event)
    if event.kind in host.injectable_events and (advice := consulting.on_full_disk(runtime, event)):
        return Answer(injection.pack(advice, language_of(advice[0].lead)).injection)
    if event.kind != "prompt" or not event.typed or event.sub_agent or markers or not host.attended:
        return None
    conversation = Conversation(runtime.owner, conversation_id, host.name, True, runtime.now(), event.folder)
    if not _may_ask_something(event.text):
        return None
    from mindyou.engine.conversations import kept_requests

    kept = kept_requests.keep(runtime, conversation, event.text)
    return Answer(injection.pack([kept.item], kept.language).injection) if kept else None


def _require_name(value: str, name: str) -> None:
    if not 0 < len(value) <= NAME_CHARACTERS or not value.isprintable():
        raise MindyouError("invalid_argument", "reminders.bad_name", field=name, name=name, limit=NAME_CHARACTERS)


def _cleaned(event: Event) -> tuple[Event, list[str]]:
    """Return the event with printable text, and the markers of the wakes in its prompt. A bare wake is not typed."""
    text = clean(event.text)
    parts = text.split(MARKER_PREFIX, 20)[1:] if event.kind == "prompt" else []
    # A person may paste a wake into a message of their own.
    is_wake = bool(parts) and text.lstrip().startswith(OPENING) and text.rstrip().endswith(CLOSING)
    markers = [part[: injection.TOKEN_DIGITS] for part in parts]
    return event._replace(text=text, typed=event.typed and not is_wake), markers


def _is_turn_event(event: Event) -> bool:
    """Whether the event starts or ends a conversation or a turn. Those are always recorded."""
    return event.kind in ("start", "prompt", "output", "end") and not event.sub_agent


def _is_spoken(scope: Scope, event: Event, host: Host) -> bool:
    """Whether the event is a person's own words, and mindyou is switched on."""
    return event.kind == "prompt" and event.typed and host.attended and not event.sub_agent and scope.is_on


def _speaks(scope: Scope, event: Event, host: Host) -> bool:
    """Whether an answer to this event would reach the model, and mindyou is switched on."""
    return event.kind in host.injectable_events and scope.is_on


def _deliverable(scope: Scope, event: Event, host: Host, items: list[Item]) -> list[Item]:
    """Return the items that would reach the model. Before a tool, some hosts take text only as a refusal."""
    return (
        items if _speaks(scope, event, host) else [item for item in items if item.holds and host.holds and scope.is_on]
    )


def _may_carry_reminders(scope: Scope, event: Event, host: Host) -> bool:
    """Due reminders never join a running turn, unless nothing else can reach the model."""
    is_between_turns = event.kind == "start" or (event.kind == "prompt" and event.typed)
    may_carry = (is_between_turns or not host.has_hooks) and not (event.sub_agent or event.compacted)
    return may_carry and _speaks(scope, event, host)


def _may_ask_something(prompt: str) -> bool:
    from mindyou.language import cues

    return cues.may_hold_request(prompt) or cues.may_hold_reply(prompt) or cues.may_hold_todo(prompt)


def _prepare(scope: Scope, conversation_id: str, event: Event, host: Host, markers: list[str]) -> _Work:
    """Store kept requests, fire what is due, read the prompt, and match rules and triggers."""
    notices: list[Item] = []
    has_due, parsed = False, None
    if event.kind in ("start", "prompt"):
        from mindyou.engine import clock_jumps

        clock_jumps.check(scope)
    if event.kind in ("start", "end"):
        from mindyou.engine import pruning

        pruning.prune_conversations(scope)
    if _may_carry_reminders(scope, event, host):
        if outage.has_kept_requests(scope.runtime):
            from mindyou.engine.conversations import kept_requests

            kept_requests.store_all(scope.runtime)
            notices = kept_requests.refusals(scope) if host.attended else []
        if has_due := agenda.has_work(scope.db, scope.owner, conversation_id, scope.now):
            from mindyou.engine.conversations import delivery

            delivery.fire_share(scope, conversation_id)
    if _is_spoken(scope, event, host) and not markers and _may_ask_something(event.text):
        from mindyou.engine.conversations import capture

        parsed = capture.parse_prompt(scope, event.text)
    conversation = presence.known(scope, conversation_id, host)._replace(attended=host.attended)
    notices += _corrections(scope, conversation, event, host)
    advice = consulting.consult(scope, conversation, event, host, asked=bool(parsed and parsed.asks))
    return _Work(parsed, has_due, matching.matching(scope, conversation, event, host), advice, notices)


def _corrections(scope: Scope, conversation: Conversation, event: Event, host: Host) -> list[Item]:
    if event.kind != "output" or event.sub_agent or not (host.attended and _speaks(scope, event, host)):
        return []
    from mindyou.language import cues

    if not cues.may_hold_promise(event.text):
        return []
    from mindyou.engine.conversations import promises

    return promises.corrections(scope, conversation, event.text)


def _earlier_answer(scope: Scope, conversation_id: str, event: Event) -> Answer | None:
    return answers.to_event(scope.db, scope.owner, conversation_id, event.id) if event.id else None


def _follow_up(scope: Scope, conversation_id: str, event: Event, host: Host, markers: list[str]) -> bool:
    """Confirm or requeue what the conversation was handed. Returns False for a wake that has nothing left to say."""
    if event.compacted:
        return True
    for marker in markers:
        # The wake can come back before its sender has acknowledged it.
        handover = answers.get(scope.db, scope.owner, marker)
        injection.acknowledge(scope, marker if handover and handover.conversation == conversation_id else None)
    answers.lapse(scope.db, scope.owner, conversation_id)
    woken = False
    if markers or agenda.has_work(scope.db, scope.owner, conversation_id, scope.now):
        from mindyou.engine.conversations import followup

        woken = followup.after_event(scope, presence.known(scope, conversation_id, host), event, host, markers)
    return woken or event.typed or not (markers and event.text.lstrip().startswith(OPENING))


def _record(scope: Scope, conversation_id: str, event: Event, host: Host) -> Conversation:
    """Store the event's mark on its conversation, and return that as it is afterwards. A sub-agent leaves none."""
    conversation = presence.known(scope, conversation_id, host)
    if event.sub_agent:
        return conversation
    conversation = conversation.after(event, host, scope.now)
    if event.kind == "prompt" and event.typed:
        from mindyou.language.stopping import stop_condition

        conversation = conversation._replace(stop_condition=stop_condition(event.text))
    conversations.save(scope.db, conversation)
    if event.kind == "start" and event.cleared:
        from mindyou.engine.conversations import followup

        followup.after_clear(scope, conversation)
    if event.kind == "start" and host.process:
        for other in conversations.in_process(scope.db, scope.owner, host.process):
            if other.id != conversation_id:
                conversations.save(scope.db, other._replace(ended=True, turn=None))
    return conversation


def _note_tool_call(scope: Scope, conversation_id: str, event: Event, host: Host) -> None:
    """Show that the conversation is in use, if that is news and the store is free this instant."""
    stored = conversations.get(scope.db, scope.owner, conversation_id)
    is_recent = stored and not stored.ended and abs(scope.now - stored.seen_at) < _SEEN_PRECISION
    if not (is_recent or event.sub_agent):
        with suppress(StoreUnavailableError), time_limit(UNLIMITED, lock_seconds=0), scope.db.transaction(scope.owner):
            _record(scope, conversation_id, event, host)


def _carry_out(scope: Scope, conversation: Conversation, parsed: Parsed | None) -> list[Outcome]:
    if parsed is None:
        return []
    from mindyou.engine.conversations import capture

    return capture.carry_out(scope, conversation, parsed)


def _due_items(scope: Scope, conversation: Conversation, event: Event, host: Host, parsed: Parsed | None) -> list[Item]:
    """Let a typed prompt settle what was raised here, then return what is due or, after compaction, what waits."""
    if event.compacted and not event.sub_agent:
        from mindyou.engine.conversations import delivery

        return delivery.still_waiting_items(scope, conversation)
    spoken, carries = _is_spoken(scope, event, host), _may_carry_reminders(scope, event, host)
    if not (spoken or carries) or not agenda.has_work(scope.db, scope.owner, conversation.id, scope.now):
        return []
    from mindyou.engine.conversations import delivery, followup

    if spoken:
        followup.after_prompt(scope, conversation, event.text, replied=bool(parsed and parsed.reply))
    return delivery.due_items(scope, conversation, event.kind, host, injection.in_flight(scope)) if carries else []


def _triggered_items(scope: Scope, event: Event, host: Host, matched: list[Reminder]) -> list[Item]:
    if not matched:
        return []
    from mindyou.engine.conversations import delivery

    return delivery.fire_triggers(scope, event, host, matched)


def _advice_items(scope: Scope, conversation: Conversation, event: Event, advice: list[Step]) -> list[Item]:
    if not advice:
        return []
    agent = (conversation.id, event.sub_agent)
    in_flight = [each for each in injection.in_flight(scope) if (each.conversation, each.sub_agent) == agent]
    return consulting.items(scope, advice, in_flight)


def _time_items(scope: Scope, conversation: Conversation) -> list[Item]:
    if conversation.told_time_at and timedelta(0) <= scope.now - conversation.told_time_at < _TIME_INTERVAL:
        return []
    local = scope.local(scope.now)
    lead = scope.say(
        "framing.time",
        time=local.isoformat(timespec="seconds"),
        weekday=scope.say("framing.weekdays").split()[local.weekday()],
        zone=scope.settings.time_zone,
    )
    return [Item(100, lead, effects=(Effect("time"),))]


def _answer(
    scope: Scope, conversation: Conversation, event: Event, host: Host, items: list[Item], captured: tuple[int, ...]
) -> Answer:
    """Pack the items, and store what acknowledging them will change."""
    if not items and not event.id:
        return injection.nothing()._replace(captured=captured)
    block = injection.pack(items, scope.settings.language, assistant_role=host.takes_assistant_role)
    if not block.effects and not event.id:
        return Answer(block.injection, None, captured)
    token = injection.new_token()
    answer = Answer(block.injection, token, captured)
    where = (conversation.id, event.sub_agent, event.kind, event.id)
    answers.insert(
        scope.db, Handover(scope.owner, token, *where, answer if event.id else None, block.effects, scope.now)
    )
    return answer
