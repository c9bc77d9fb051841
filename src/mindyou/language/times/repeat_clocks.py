"""The times of day at which a repeat occurs, in seconds since midnight."""

from mindyou.catalogue import Phrase, phrase
from mindyou.language.times import hours
from mindyou.language.times.hours import DAY_SECONDS
from mindyou.language.times.parts import Parts

_HOUR = 3600


def times_of_day(parts: Parts, notes: list[Phrase]) -> list[int] | None:
    """Empty if the words give no clock time, None if they give an impossible one. Guesses are added to `notes`."""
    if parts.step or parts.minutes:
        return _stepped(parts, notes)
    found: list[int] = []
    for clock in parts.clocks or (parts.window or ())[:1]:
        if not (options := hours.readings(clock, parts.period)):
            return None
        # A list runs through the day: in 9点、12点、6点 the last is in the evening.
        chosen = next((option for option in options if option > max(found, default=-1)), options[0])
        found.append(chosen)
        notes += hours.half_of_day_note(chosen, options)
    if parts.period and not found:
        found.append(parts.period.usual * _HOUR)
        notes.append(hours.usual_hour_note(found[0]))
    return found


def _stepped(parts: Parts, notes: list[Phrase]) -> list[int] | None:
    step = parts.step or _HOUR
    if not (window := _window(parts, notes)) or step < 60 or step % 60 or parts.clocks:
        return None
    first, last = window
    if not parts.minutes:
        whole_day = last - first == DAY_SECONDS - 1
        return None if whole_day and DAY_SECONDS % step else list(range(first, last + 1, step))
    if max(parts.minutes) > 59 or (step % _HOUR and _HOUR % step):
        return None
    marks = range(first // _HOUR * _HOUR, last + 1, step)
    return sorted({at for mark in marks for minute in parts.minutes if first <= (at := mark + minute * 60) <= last})


def _window(parts: Parts, notes: list[Phrase]) -> tuple[int, int] | None:
    """Both ends are inside it."""
    if parts.window:
        opening, closing = hours.readings(parts.window[0], parts.period), hours.readings(parts.window[1], None)
        if not opening or not closing:
            return None
        first = opening[0]
        return first, min(
            last
            for option in closing
            for last in (option, option + DAY_SECONDS, option + 2 * DAY_SECONDS)
            if last > first
        )
    if parts.period:
        first, last = (parts.period.usual - 1) * _HOUR, (parts.period.usual + 3) * _HOUR
        notes.append(phrase("times.usual_hours", first=hours.as_text(first), last=hours.as_text(last)))
        return first, last
    return 0, DAY_SECONDS - 1
