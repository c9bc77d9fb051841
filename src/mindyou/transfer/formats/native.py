"""mindyou's own export: all that an owner has, except secrets. `native_models.py` defines the format.

Importing one never changes what the owner already has. It is outside input, so its reminders and deliveries are checked
to be ones that mindyou could have made.
"""

import json
import os
import shlex
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime, time, timedelta
from functools import partial

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.engine import configuring
from mindyou.engine.digest import scheduling
from mindyou.engine.reminders import fields, saving
from mindyou.engine.rules import storage
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.settings import config
from mindyou.engine.settings.loading import OWN_SETTINGS, config_path
from mindyou.language.secrets import mask
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import ANY_CONVERSATION, CHANNEL_PREFIX, DIGEST, Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.limits import CONFIG_FILE_BYTES, SHORTEST_INTERVAL_SECONDS, TEXT_CHARACTERS
from mindyou.model.reminder import Reminder, Undo
from mindyou.model.schedule import Schedule
from mindyou.model.text import clean, with_controls_escaped
from mindyou.model.trigger import Outcome, Trigger
from mindyou.schedule import arguments, build, compose, lengths
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name
from mindyou.store import channels, conversations, deliveries, digests, reminders, state
from mindyou.transfer import import_reminders, import_rules
from mindyou.transfer.formats.native_models import (
    FORMAT,
    ChannelV2,
    ConversationV2,
    DeliveryV1,
    DigestV1,
    DocumentV1,
    DocumentV2,
    ReminderV1,
    ReminderV2,
    RuleV1,
)
from mindyou.transfer.records import Record, peek
from mindyou.transfer.rows import Change, IncomingReminder, IncomingRule, Origin, Remark, Row, Source, label

VERSION = 2

# A younger export is a move, and is copied exactly. An older one is a backup, whose pushes are out of date.
_FRESH = timedelta(hours=1)
_DIGESTS_PER_ROW = 200

_LONGEST_DIGEST = 1_000_000
_MOST_CHANNELS = 100


def write(scope: Scope, everything: list[Reminder]) -> tuple[str, list[Phrase]]:
    """Return the export's text, and the reason for each rule that is missing from it.

    Deliveries are read after the reminders, so one that fires meanwhile is at worst still due, and never lost.
    """
    db, owner = scope.db, scope.owner
    histories = defaultdict(list)
    for delivery in deliveries.of_owner(db, owner):
        histories[delivery.reminder_id].append(DeliveryV1.of(delivery))
    plan = digests.get(db, owner)
    rules, broken = import_rules.personal_rules(scope)
    document = DocumentV2.model_construct(
        format=FORMAT,
        version=VERSION,
        exported_at=scope.now,
        last_reminder_id=reminders.last_id(db, owner),
        # The zone is exported even if it is only the machine's, because the dates were meant in it.
        settings={key: getattr(scope.settings, key) for key in ("time_zone", *_chosen_settings(scope))},
        channels=[ChannelV2.of(channel).dump() for channel in channels.of_owner(db, owner)],
        digest=plan and DigestV1(cron=plan.cron, channel=plan.channel).dump(),
        rules=[RuleV1(name=rule.name, text=storage.text_of(scope, rule)).dump() for rule in rules],
        reminders=[ReminderV2.of(each, deliveries=histories[each.id]).dump() for each in everything],
        digest_deliveries=[each.dump() for each in histories[DIGEST]],
        cleared_conversations=[ConversationV2.of(each).dump() for each in conversations.all_cleared(db, owner)],
    )
    members = ",\n".join(f'  "{key}": {_laid_out(value)}' for key, value in document.dump().items())
    return clean(f"{{\n{members}\n}}\n"), [problem.message for problem in broken]


def _laid_out(value: object) -> str:
    """Write a value as JSON, a list with one item to a line, which suits grep and diff."""
    if isinstance(value, list) and value:
        lines = ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value)
        return with_controls_escaped(f"[\n{lines}\n  ]")
    return with_controls_escaped(json.dumps(value, ensure_ascii=False))


def recognises(document: object) -> bool:
    return str(peek(document, "format")).strip().lower() == FORMAT


def read(scope: Scope, path: str, document: object) -> Source:
    """Turn an export into rows. One with an unknown version or top-level key is refused whole."""
    top = Record(document)
    model = {"1": DocumentV1, "2": DocumentV2}.get(top.word("version").removesuffix(".0"))
    if model is None:
        raise MindyouError("invalid_file", "transfer.unknown_version", path=path, version=shown(top.get("version")))
    try:
        parsed = model.parse(document)
        return Source(path, _rows(scope, parsed), parsed.last_reminder_id or 0)
    except MindyouError as error:
        raise MindyouError("invalid_file", "transfer.in_file", path=path, cause=error.phrase) from error


def _rows(scope: Scope, top: DocumentV1) -> list[Row]:
    is_old = scope.now - top.exported_at > _FRESH
    settings, sent = top.settings or {}, top.digest_deliveries
    model, cleared = (ReminderV2, top.cleared_conversations) if isinstance(top, DocumentV2) else (ReminderV1, [])
    in_order = sorted(top.reminders, key=lambda each: arguments.whole(peek(each, "id")) or 0)
    return [
        *(Row(label("settings", key), partial(_setting, scope, key, value)) for key, value in settings.items()),
        *_each("channels", "name", top.channels, partial(_channel, scope)),
        *([Row("digest", partial(_digest, scope, top.digest))] if top.digest else []),
        *_each("rules", "name", top.rules, _rule),
        *_each("reminders", "id", in_order, partial(_reminder, scope, model, is_old)),
        *_each("cleared_conversations", "id", cleared, partial(_cleared_conversation, scope)),
        *(
            Row("digest_deliveries", partial(_past_digests, scope, sent[start : start + _DIGESTS_PER_ROW]))
            for start in range(0, len(sent), _DIGESTS_PER_ROW)
        ),
    ]


def _each(
    part: str, key: str, items: list[object], how: Callable[[object], IncomingReminder | IncomingRule | Change | Remark]
) -> list[Row]:
    """Make a row of each entry, labelled with the export's part and the entry's `key`."""
    return [Row(label(part, peek(item, key)), partial(how, item)) for item in items]


def _reminder(scope: Scope, model: type[ReminderV1], is_old: bool, written: object) -> IncomingReminder:
    entry = model.parse(written)
    reminder = _checked_reminder(entry.restore(Reminder, owner=scope.owner))
    sent = [_delivery(scope, each, reminder.id) for each in entry.deliveries]
    incoming = IncomingReminder(reminder, sent, origin=Origin(reminder.id, reminder.created_at))
    if not is_old:
        return incoming
    return import_reminders.caught_up(scope, incoming._replace(deliveries=[_unpushed(scope, each) for each in sent]))


def _unpushed(scope: Scope, delivery: Delivery) -> Delivery:
    """Return the delivery as an old backup restores it: never to be pushed."""
    if delivery.channel is not None and delivery.state == "waiting":
        return lifecycle.withdrawn(delivery, "expired", scope.now)
    return lifecycle.escalating_at(delivery, None)


def _past_digests(scope: Scope, written: list[object]) -> Change:
    history = [_unpushed(scope, _delivery(scope, DeliveryV1.parse(each), DIGEST))._replace(id=0) for each in written]

    def insert() -> None:
        with scope.db.transaction(scope.owner):
            saving.save_deliveries(scope, history)

    return Change(insert, is_setting=False)


def _cleared_conversation(scope: Scope, written: object) -> Change:
    """Restore it, unless this store knows the conversation."""
    conversation = ConversationV2.parse(written).restore(Conversation, owner=scope.owner)
    for name in ("id", "host", "process"):
        if getattr(conversation, name) is not None:
            fields.name(getattr(conversation, name), name)
    _require(conversation, "folder", len(conversation.folder or "") <= TEXT_CHARACTERS)

    def insert() -> None:
        with scope.db.transaction(scope.owner):
            if conversations.get(scope.db, scope.owner, conversation.id) is None:
                conversations.save(scope.db, conversation)

    return Change(insert, is_setting=False)


def _rule(written: object) -> IncomingRule:
    entry = RuleV1.parse(written)
    return IncomingRule(entry.text, f"{fields.name(entry.name, 'name')}.md")


def _setting(scope: Scope, key: str, written: object) -> Change | Remark:
    """Take a setting, unless the owner has chosen a value here."""
    key = config.known(key)
    if key not in config.OWNERS_KEYS:
        raise MindyouError("not_allowed", "setup.config_operators_key", field=key, key=key)
    value, present = config.read_value(key, written), getattr(scope.settings, key)
    if key in _chosen_settings(scope):
        kept = phrase("transfer.setting_kept", present=shown(present), value=shown(value))
        return Remark([] if value == present else [kept])
    return (
        Remark() if key == "time_zone" and value == present else Change(partial(configuring.set_own, scope, key, value))
    )


def _channel(scope: Scope, written: object) -> Remark:
    """Tell the user how to add the channel again, since its address was not exported."""
    channel = ChannelV2.parse(written)
    if fields.name(channel.name, "name") in channels.names(scope.db, scope.owner):
        return Remark()
    options = {"--kind": channel.kind, "--fallback": channel.fallback, "--daily-quota": channel.daily_quota}
    flags = ["--default"] * channel.is_default + ["--replies"] * channel.replies
    command = _command(["channel", "add", channel.name, "URL", *flags], options)
    return Remark([phrase("transfer.channel_needs_address", command=command)])


def _digest(scope: Scope, written: object) -> Change | Remark:
    """Enable the digest, unless one is enabled or its channel is missing."""
    entry = DigestV1.parse(written)
    build.cron(entry.cron, scope.settings.time_zone)
    if digests.get(scope.db, scope.owner):
        return Remark()
    destination = entry.channel or channels.defaults(scope.db, [scope.owner]).get(scope.owner)
    if destination in channels.names(scope.db, scope.owner):
        # A fresh scope sees the zone that this import may just have set.
        return Change(lambda: scheduling.enable(scope.runtime.scope(scope.owner), entry.cron, entry.channel))
    return Remark([phrase("transfer.digest_needs_channel")])


def _command(words: list[str], options: Mapping[str, object]) -> str:
    given = [part for name, value in options.items() if value is not None for part in (name, str(value))]
    return shlex.join(["mindyou", *words, *given])


def _checked_reminder(reminder: Reminder) -> Reminder:
    """Return the reminder with its texts masked, or refuse one that mindyou could not have made."""
    for name in ("alias", "conversation", "raised_in"):
        if getattr(reminder, name) is not None:
            fields.name(getattr(reminder, name), name)
    _require(reminder, "id", reminder.id > 0)
    _require(reminder, "revision", reminder.revision > 0)
    _require(reminder, "bound", reminder.conversation is not None or not reminder.bound)
    _require(reminder, "scheduled_at", reminder.schedule is not None or reminder.scheduled_at is None)
    _require(reminder, "channels", len(set(reminder.channels)) == len(reminder.channels) <= _MOST_CHANNELS)
    _require(reminder, "armed", not reminder.armed or (reminder.trigger is not None and not reminder.repeats))
    _require(reminder, "runs", reminder.runs >= 0)
    if reminder.trigger and reminder.trigger.kind != "watch":
        _require(reminder, "trigger", fields.trigger(reminder.trigger) == reminder.trigger)
    return reminder._replace(
        trigger=reminder.trigger and reminder.trigger._replace(value=_masked(reminder.trigger, "value")),
        outcome=reminder.outcome and reminder.outcome._replace(detail=_masked(reminder.outcome, "detail")),
        project=_masked(reminder, "project"),
        stop_condition=_masked(reminder, "stop_condition"),
        title=fields.title(reminder.title),
        text=fields.text(reminder.text),
        time_text=_masked(reminder, "time_text"),
        source=_masked(reminder, "source"),
        channels=tuple(fields.name(name, "channels") for name in reminder.channels),
        expires_after=fields.seconds(reminder.expires_after, "expires_after", 1),
        nag=fields.seconds(reminder.nag, "nag", SHORTEST_INTERVAL_SECONDS),
        schedule=reminder.schedule and checked_schedule(reminder.schedule, reminder.created_at),
        undo=reminder.undo and _checked_undo(reminder.undo, reminder),
    )


def _checked_undo(undo: Undo, reminder: Reminder) -> Undo:
    """Return the undo record with its text masked, or refuse one that would restore an impossible reminder."""
    _require(undo, "schedule", reminder.schedule is not None or undo.schedule is None)
    _require(undo, "scheduled_at", undo.schedule is not None or undo.scheduled_at is None)
    _require(undo, "earlier", undo.earlier is None or (undo.earlier.action == "snooze" and not undo.earlier.earlier))
    return undo._replace(
        time_text=_masked(undo, "time_text"),
        schedule=undo.schedule and checked_schedule(undo.schedule, reminder.created_at),
        earlier=undo.earlier and _checked_undo(undo.earlier, reminder),
    )


def _delivery(scope: Scope, entry: DeliveryV1, reminder_id: int) -> Delivery:
    """Return the delivery with its texts masked, or refuse one that mindyou could not have made."""
    delivery = entry.restore(Delivery, owner=scope.owner, reminder_id=reminder_id)
    kind, colon, name = delivery.destination.partition(":")
    _require(delivery, "destination", kind == ANY_CONVERSATION or kind + colon == CHANNEL_PREFIX)
    named = {"destination": name if colon else None, "conversation": delivery.conversation, "marker": delivery.marker}
    for field, value in named.items():
        if value is not None:
            fields.name(value, field)
    for count in ("id", "round", "missed", "attempts", "parts_sent"):
        _require(delivery, count, getattr(delivery, count) >= 0)
    is_waiting_push = delivery.channel is not None and delivery.state == "waiting"
    _require(delivery, "send_at", delivery.send_at is None or is_waiting_push)
    longest = _LONGEST_DIGEST if delivery.reminder_id == DIGEST else 2 * TEXT_CHARACTERS
    return delivery._replace(text=_masked(delivery, "text", longest) or "", cause=_masked(delivery, "cause"))


def checked_schedule(schedule: Schedule, made_at: datetime) -> Schedule:
    """Build the schedule again from its parts, as from a person's arguments, and refuse it if that differs."""
    kind, zone, start = schedule.kind, schedule.zone, schedule.start
    _require(schedule, "start", start is not None or kind in ("daily", "weekly", "cron", "lunar", "several"))
    if kind == "several":
        _require(schedule, "parts", not any(part.parts or part.ahead or part.interval for part in schedule.parts))
        parts = tuple(checked_schedule(part, made_at) for part in schedule.parts)
        compose.several(parts)
        built, schedule = Schedule(kind, canonical_name(zone), parts=parts), schedule._replace(parts=parts)
    elif kind == "after_done":
        length = lengths.read_length(schedule.interval)
        built = compose.after_done(length, made_at, zone, time.min)._replace(interval=length)
    elif kind == "at":
        built = build.at(start, zone)
    elif kind in ("after", "every"):
        built = (build.after if kind == "after" else build.every)(schedule.seconds, made_at, zone)
    elif kind == "cron":
        built = build.cron(schedule.expression, zone)
    elif kind == "rrule":
        built = build.rrule(schedule.expression, start or made_at, zone, "shift")
    elif kind == "lunar":
        built = build.lunar(schedule.lunar_month, schedule.lunar_day, schedule.clock, zone)
    elif kind == "weekly":
        built = build.weekly(schedule.clock, schedule.weekdays, zone)
    else:
        built = build.daily(schedule.clock, zone)
    for name in ("seconds", "clock", "weekdays", "expression", "lunar_month", "lunar_day", "parts", "interval"):
        _require(schedule, name, getattr(schedule, name) == getattr(built, name))
    if schedule.count is not None:
        arguments.as_count(schedule.count)
    bare = schedule._replace(zone=built.zone, exceptions=(), extra=(), ahead=())
    if bare.shift:
        _require(bare, "shift", compose.shifted(bare, *bare.shift).shift == bare.shift and kind != "every")
    _require(schedule, "extra", not schedule.extra or kind not in ("after", "at"))
    # The count is left off, since a series of one takes exceptions once it has extra dates.
    whole = compose.with_extra(compose.excepting(bare._replace(count=None), schedule.exceptions), schedule.extra)
    return compose.warned(whole._replace(count=bare.count), schedule.ahead)


def _masked(
    value: Reminder | Delivery | Undo | Trigger | Outcome, name: str, longest: int = 2 * TEXT_CHARACTERS
) -> str | None:
    text: str | None = getattr(value, name)
    _require(value, name, len(text or "") <= longest)
    return text and mask(text)


def _require(value: object, name: str, holds: bool) -> None:
    if not holds:
        raise MindyouError(
            "invalid_file", "transfer.bad_value", field=name, name=name, value=shown(getattr(value, name))
        )


def _chosen_settings(scope: Scope) -> list[str]:
    """List the settings that the owner has set, rather than left at their defaults. The config must be readable."""
    keys = set(state.read(scope.db, scope.owner, OWN_SETTINGS) or ())
    path = config_path(scope.runtime.home)
    if scope.owner == LOCAL and os.path.exists(path):
        keys |= set(map(config.spelled, tomllib.loads(files.read_text(path, CONFIG_FILE_BYTES))))
    return [key for key in config.OWNERS_KEYS if key in keys]
