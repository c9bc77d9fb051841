"""The name by which a reminder goes outside mindyou, and by which it is known again when it comes back."""

import re
from datetime import UTC, datetime

from mindyou.engine.transfer.rows import Arrival, Origin
from mindyou.model.reminder import Reminder

_IDENTIFIER = re.compile(r"rem_([0-9]{8}_[0-9]{6}_[0-9]{3})_([0-9]{1,16})")


def identifier(reminder: Reminder) -> str:
    """It begins like one of Smart Reminder's ids, so that it serves there too."""
    return f"rem_{stamp(reminder.created_at)}_{reminder.id}"


def stamp(moment: datetime) -> str:
    return f"{moment:%Y%m%d_%H%M%S}_{moment.microsecond // 1000:03}"


def origin_of(text: str) -> Origin | None:
    found = _IDENTIFIER.fullmatch(text)
    try:
        return found and Origin(int(found[2]), datetime.strptime(found[1], "%Y%m%d_%H%M%S_%f").replace(tzinfo=UTC))
    except ValueError:
        return None


def is_from(arrival: Arrival, stored: Reminder | None) -> bool:
    """Two stores can make their first reminders in one millisecond, so an unedited one must have the same text too."""
    if stored is None or arrival.origin != (stored.id, stored.created_at):
        return False
    return stored.revision > 1 or arrival.reminder.revision > 1 or stored.text == arrival.reminder.text
