"""Reading mindyou's own export. Whatever the owner already has is left as it is."""

import shlex
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial

from mindyou.catalogue import phrase
from mindyou.engine.digest import scheduling
from mindyou.engine.reminders import closing, fields
from mindyou.engine.runtime import Scope
from mindyou.engine.settings import config_keys, configuring
from mindyou.engine.transfer import arriving, holdings
from mindyou.engine.transfer.formats.native_models import (
    FORMAT,
    ChannelV1,
    DeliveryV1,
    DigestV1,
    Document,
    ReminderV1,
    RuleV1,
)
from mindyou.engine.transfer.formats.whole_checks import checked_delivery, checked_reminder
from mindyou.engine.transfer.formats.whole_writing import VERSION
from mindyou.engine.transfer.record import Record, peek
from mindyou.engine.transfer.rows import Arrival, Change, Origin, Remark, Row, RuleArrival, Source, label
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.schedule import arguments, build
from mindyou.schedule.shown import shown
from mindyou.store import channels, deliveries, digests
from mindyou.store.outbox import DIGEST

# A younger export is a move, and is copied exactly. An older one is a backup, whose pushes are out of date.
_FRESH = timedelta(hours=1)
_AT_ONCE = 200


def recognises(document: object) -> bool:
    return str(peek(document, "format")).strip().lower() == FORMAT


def read(scope: Scope, path: str, document: object) -> Source:
    top = Record(document)
    if top.word("version").removesuffix(".0") != str(VERSION):
        raise MindyouError("invalid_file", "transfer.unknown_version", path=path, version=shown(top.get("version")))
    try:
        parsed = Document.parse(document)
        return Source(path, _rows(scope, parsed), parsed.last_reminder_id or 0)
    except MindyouError as error:
        raise MindyouError("invalid_file", "transfer.in_file", path=path, cause=error.phrase) from error


def _rows(scope: Scope, top: Document) -> list[Row]:
    is_old = scope.now - top.exported_at > _FRESH
    settings, sent = top.settings or {}, top.digest_deliveries
    in_order = sorted(top.reminders, key=lambda each: arguments.whole(peek(each, "id")) or 0)
    return [
        *(Row(label("settings", key), partial(_setting, scope, key, value)) for key, value in settings.items()),
        *_each("channels", "name", top.channels, partial(_channel, scope)),
        *([Row("digest", partial(_digest, scope, top.digest))] if top.digest else []),
        *_each("rules", "name", top.rules, _rule),
        *_each("reminders", "id", in_order, partial(_reminder, scope, is_old)),
        *(
            Row("digest_deliveries", partial(_past_digests, scope, sent[start : start + _AT_ONCE]))
            for start in range(0, len(sent), _AT_ONCE)
        ),
    ]


def _each(
    part: str, key: str, items: list[object], how: Callable[[object], Arrival | RuleArrival | Remark]
) -> list[Row]:
    return [Row(label(part, peek(item, key)), partial(how, item)) for item in items]


def _reminder(scope: Scope, is_old: bool, written: object) -> Arrival:
    entry = ReminderV1.parse(written)
    reminder = checked_reminder(entry.restore(scope.owner))
    sent = [checked_delivery(each.restore(scope.owner, reminder.id)) for each in entry.deliveries]
    arrival = Arrival(reminder, sent, origin=Origin(reminder.id, reminder.created_at))
    if not is_old:
        return arrival
    return arriving.caught_up(scope, arrival._replace(deliveries=[_unpushed(scope, each) for each in sent]))


def _unpushed(scope: Scope, delivery: Delivery) -> Delivery:
    if delivery.channel is not None and delivery.state == "waiting":
        return closing.withdrawn(delivery, "expired", scope.now)
    return delivery._replace(escalate_at=None)


def _past_digests(scope: Scope, written: list[object]) -> Change:
    restored = [DeliveryV1.parse(each).restore(scope.owner, DIGEST) for each in written]
    history = [_unpushed(scope, checked_delivery(each)) for each in restored]

    def insert() -> None:
        with scope.db.transaction(scope.owner):
            deliveries.insert(scope.db, history)

    return Change(insert, is_setting=False)


def _rule(written: object) -> RuleArrival:
    entry = RuleV1.parse(written)
    return RuleArrival(entry.text, f"{fields.name(entry.name, 'name')}.md")


def _setting(scope: Scope, key: str, written: object) -> Change | Remark:
    key = config_keys.known(key)
    if key not in config_keys.OWNERS_KEYS:
        raise MindyouError("not_allowed", "config.operators_key", field=key, key=key)
    value, present = config_keys.read_value(key, written), getattr(scope.settings, key)
    if key in holdings.chosen_settings(scope):
        kept = phrase("transfer.setting_kept", present=shown(present), value=shown(value))
        return Remark([] if value == present else [kept])
    return (
        Remark() if key == "time_zone" and value == present else Change(partial(configuring.set_own, scope, key, value))
    )


def _channel(scope: Scope, written: object) -> Remark:
    channel = ChannelV1.parse(written)
    if fields.name(channel.name, "name") in channels.names(scope.db, scope.owner):
        return Remark()
    options = {"--kind": channel.kind, "--fallback": channel.fallback, "--daily-quota": channel.daily_quota}
    command = _command(["channel", "add", channel.name, "URL", *(["--default"] * channel.is_default)], options)
    return Remark([phrase("transfer.channel_needs_address", command=command)])


def _digest(scope: Scope, written: object) -> Change | Remark:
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
