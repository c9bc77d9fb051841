"""The event's path: capture, close, collect what is due, match rules, and answer with one injection.

This runs in a new process for every prompt and tool call, so whatever is not always needed is imported where it is.
"""

from collections.abc import Callable
from datetime import timedelta

from mindyou.engine import clock_jumps, pruning
from mindyou.engine.conversations import presence
from mindyou.engine.conversations.injection import CLOSING, OPENING, Item, nothing, pack
from mindyou.engine.rules import consulting
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, Host, Injection
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.text import clean
from mindyou.store import agenda, conversations

MARKER_PREFIX = "mindyou-wake:"
MARKER_DIGITS = 16
_TIME_INTERVAL = timedelta(minutes=10)


def handle(
    scope: Scope, conversation_id: str, event: Event, host: Host, hand_over: Callable[[Injection], None] | None = None
) -> Injection:
    """`hand_over` gets the injection before anything is recorded as sent: if it fails, everything is still due."""
    if not 0 < len(conversation_id) <= NAME_CHARACTERS or not conversation_id.isprintable():
        raise MindyouError("invalid_argument", "reminders.bad_name", name="conversation", limit=NAME_CHARACTERS)
    event = event._replace(text=clean(event.text))
    markers = _markers(event.text) if event.kind == "prompt" else []
    if markers and not (event.typed and _has_users_words(event.text)):
        event = event._replace(typed=False)
    if event.kind in ("start", "prompt"):
        clock_jumps.check(scope)
    items: list[Item]
    if event.sub_agent:
        conversation, items, stale = presence.known(scope, conversation_id, host), [], False
    else:
        conversation, items, stale = _listen(scope, conversation_id, event, host, markers)
    if event.kind in ("start", "end"):
        pruning.prune_conversations(scope)
    speaks = event.kind in host.injectable_events and not stale and scope.is_on
    collects = speaks and _collects(event, host) and agenda.has_work(scope.db, scope.owner, conversation_id, scope.now)
    if collects:
        from mindyou.engine.conversations import collecting

        collecting.fire_share(scope)
    rule_steps = [] if stale else consulting.consult(scope, conversation, event, host, asked=bool(items))
    with scope.db.transaction(scope.owner):
        if collects:
            items += collecting.due_items(scope, conversation, event, host)
        if speaks and event.kind == "prompt":
            items += _time_items(scope, conversation)
        items += consulting.items(scope, rule_steps)
        injection = nothing()._replace(stale_wake=stale)
        if speaks and items:
            injection = pack(items, scope.settings.language, assistant_role=host.takes_assistant_role)
        if hand_over:
            hand_over(injection)
    return injection


def _listen(
    scope: Scope, conversation_id: str, event: Event, host: Host, markers: list[str]
) -> tuple[Conversation, list[Item], bool]:
    """Store what the event means. Returns the conversation, what to tell the model, and whether it is a stale wake."""
    items: list[Item] = []
    heard = None
    spoken = event.kind == "prompt" and event.typed and presence.is_attended(host) and scope.is_on
    if spoken and not markers and _may_ask_something(event.text):
        from mindyou.engine.conversations import listening

        heard = listening.hear(scope, event.text)
    with scope.db.transaction(scope.owner):
        before = presence.known(scope, conversation_id, host)
        confirmed = False
        if markers or (_is_turning_point(event) and agenda.has_work(scope.db, scope.owner, before.id, scope.now)):
            from mindyou.engine.conversations import handing

            confirmed = handing.follow_up(scope, before, event, host, markers)
        if markers and not confirmed and not event.typed and event.text.lstrip().startswith(OPENING):
            return before, [], True
        conversation = presence.note(scope, conversation_id, event, host)
        if heard:
            items += listening.act(scope, conversation, heard)
        if spoken and agenda.has_work(scope.db, scope.owner, conversation_id, scope.now):
            from mindyou.engine.conversations import attention

            attention.after_prompt(scope, conversation, event.text, replied=bool(heard and heard.reply))
    return conversation, items, False


def _may_ask_something(prompt: str) -> bool:
    from mindyou.language import cues

    return cues.may_hold_request(prompt) or cues.may_hold_reply(prompt) or cues.may_hold_todo(prompt)


def _is_turning_point(event: Event) -> bool:
    return event.kind in ("start", "prompt", "output", "end") and not event.compacted


def _collects(event: Event, host: Host) -> bool:
    """Due reminders never join a running turn, unless nothing else can reach the model."""
    if event.sub_agent or event.compacted:
        return False
    return event.kind == "start" or (event.kind == "prompt" and event.typed) or not host.has_hooks


def _markers(prompt: str) -> list[str]:
    return [part[:MARKER_DIGITS] for part in prompt.split(MARKER_PREFIX, 20)[1:]]


def _has_users_words(prompt: str) -> bool:
    """A person may paste a wake into a message of their own."""
    return not (prompt.lstrip().startswith(OPENING) and prompt.rstrip().endswith(CLOSING))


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
    return [Item(100, lead, on_sent=lambda: conversations.note_time_told(scope.db, conversation, scope.now))]
