"""Writing mindyou's own export: all that an owner has, except secrets."""

import json
from collections import defaultdict
from typing import NamedTuple

from mindyou.catalogue import Phrase
from mindyou.engine.rules import shelves
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer import holdings
from mindyou.engine.transfer.typed_json import encode
from mindyou.model.channel import Channel
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean
from mindyou.store import channels, digests, transfer
from mindyou.store.outbox import DIGEST

FORMAT = "mindyou"
VERSION = 1


class RuleEntry(NamedTuple):
    name: str
    text: str


class DigestEntry(NamedTuple):
    cron: str
    channel: str | None = None


def write(scope: Scope, reminders: list[Reminder]) -> tuple[str, list[Phrase]]:
    """Returns the text, and why any rule is missing from it.

    Deliveries are read after the reminders, so one that fires meanwhile is at worst still due, and never lost.
    """
    db, owner = scope.db, scope.owner
    histories = defaultdict(list)
    for delivery in transfer.all_deliveries(db, owner):
        histories[delivery.reminder_id].append(encode(delivery, "owner", "reminder_id"))
    plan = digests.get(db, owner)
    rules, broken = holdings.personal_rules(scope)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": scope.now.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "last_reminder_id": transfer.last_reminder_id(db, owner),
        # The zone may be only this machine's, but every date was meant in it.
        "settings": {key: getattr(scope.settings, key) for key in ("time_zone", *holdings.chosen_settings(scope))},
        "channels": [_without_secrets(channel) for channel in channels.of_owner(db, owner)],
        "digest": plan and encode(DigestEntry(plan.cron, plan.channel)),
        "rules": [encode(RuleEntry(rule.name, shelves.text_of(scope, rule))) for rule in rules],
        "reminders": [encode(each, "owner") | {"deliveries": histories[each.id]} for each in reminders],
        "digest_deliveries": histories[DIGEST],
    }
    members = ",\n".join(f'  "{key}": {_laid_out(value)}' for key, value in document.items())
    return clean(f"{{\n{members}\n}}\n"), [problem.message for problem in broken]


def _without_secrets(channel: Channel) -> dict[str, object]:
    """Listed rather than left out, so that a new field is never exported unawares."""
    return {name: getattr(channel, name) for name in ("name", "kind", "is_default", "fallback", "daily_quota")}


def _laid_out(value: object) -> str:
    """An item to a line, which suits grep and diff and keeps a large export small."""
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)
