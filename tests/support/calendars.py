"""Small iCalendar files."""

from mindyou.schedule import occurrences


def item(*lines, kind="VEVENT", summary="thing"):
    return "\n".join([f"BEGIN:{kind}", f"SUMMARY:{summary}", *lines, f"END:{kind}\n"])


def calendar(*parts):
    return f"BEGIN:VCALENDAR\n{''.join(parts)}END:VCALENDAR\n"


def alarm(trigger, *lines):
    return "\n".join(["BEGIN:VALARM", "ACTION:DISPLAY", f"TRIGGER{trigger}", *lines, "END:VALARM"])


def series(reminder, count=3):
    """A reminder's next few times."""
    return [reminder.next_at, *occurrences.upcoming(reminder.schedule, reminder.next_at, count - 1)]
