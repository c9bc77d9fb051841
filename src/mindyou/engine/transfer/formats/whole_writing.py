"""Writing mindyou's own export: all that an owner has, except secrets."""

import json
from collections import defaultdict

from mindyou.catalogue import Phrase
from mindyou.engine.rules import shelves
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer import holdings
from mindyou.engine.transfer.formats.native_models import (
    FORMAT,
    ChannelV1,
    DeliveryV1,
    DigestV1,
    Document,
    ReminderV1,
    RuleV1,
)
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean
from mindyou.store import channels, digests, transfer
from mindyou.store.outbox import DIGEST

VERSION = 1


def write(scope: Scope, reminders: list[Reminder]) -> tuple[str, list[Phrase]]:
    """Returns the text, and why any rule is missing from it.

    Deliveries are read after the reminders, so one that fires meanwhile is at worst still due, and never lost.
    """
    db, owner = scope.db, scope.owner
    histories = defaultdict(list)
    for delivery in transfer.all_deliveries(db, owner):
        histories[delivery.reminder_id].append(delivery)
    plan = digests.get(db, owner)
    rules, broken = holdings.personal_rules(scope)
    document = Document.model_construct(
        format=FORMAT,
        version=VERSION,
        exported_at=scope.now,
        last_reminder_id=transfer.last_reminder_id(db, owner),
        # The zone may be only this machine's, but every date was meant in it.
        settings={key: getattr(scope.settings, key) for key in ("time_zone", *holdings.chosen_settings(scope))},
        channels=[ChannelV1.of(channel).dump() for channel in channels.of_owner(db, owner)],
        digest=plan and DigestV1(cron=plan.cron, channel=plan.channel).dump(),
        rules=[RuleV1(name=rule.name, text=shelves.text_of(scope, rule)).dump() for rule in rules],
        reminders=[ReminderV1.of(each, histories[each.id]).dump() for each in reminders],
        digest_deliveries=[DeliveryV1.of(each).dump() for each in histories[DIGEST]],
    )
    members = ",\n".join(f'  "{key}": {_laid_out(value)}' for key, value in document.dump().items())
    return clean(f"{{\n{members}\n}}\n"), [problem.message for problem in broken]


def _laid_out(value: object) -> str:
    """An item to a line, which suits grep and diff and keeps a large export small."""
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)
