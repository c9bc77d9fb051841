"""A time that occurs once."""

from datetime import UTC, date, datetime, time, timedelta

from mindyou.catalogue import Phrase, phrase
from mindyou.language.times import days, hours
from mindyou.language.times.parts import Clock, Parts, Span
from mindyou.language.times.when import Reading, Setting
from mindyou.schedule import build


def read_once(parts: Parts, setting: Setting) -> Reading | None:
    parts = _same_day_later(parts)
    if parts.offset is not None:
        if parts.offset.seconds or not (any(parts.offset) or days.day_fields(parts)):
            return _from_now(parts, parts.offset, setting)
        if not (anchored := _anchor_offset(parts, parts.offset, setting)):
            return None
        parts = anchored
    if parts.minutes and not (parts.clocks or parts.period or days.day_fields(parts)):
        parts = parts._replace(clocks=(_next_past_the_hour(parts.minutes, setting.now),), minutes=())
    if parts.minutes or (parts.hop and not days.day_fields(parts)) or not (ruled := days.with_festival_rule(parts)):
        return None
    parts = ruled
    if parts.same_time and not parts.clocks and days.day_fields(parts):
        parts = parts._replace(clocks=(Clock(setting.now.hour, setting.now.minute, exact=True),))
    reading = _on_the_clock(parts, setting) if parts.clocks or parts.period else _all_day(parts, setting)
    if reading:
        reading.notes.extend(_day_notes(parts, setting))
    return reading


def _same_day_later(parts: Parts) -> Parts:
    """明年的今天 and "this time next week" are offsets."""
    ahead = Span(months=12 * (parts.years_ahead or 0) + (parts.months_ahead or 0), days=7 * (parts.weeks_ahead or 0))
    only_ahead = days.day_fields(parts) <= {"years_ahead", "months_ahead", "weeks_ahead", "days_ahead"}
    from_today = parts.days_ahead == 0 or (parts.same_time and parts.days_ahead is None)
    if not (any(ahead) and only_ahead and from_today and parts.offset is None):
        return parts
    return parts._replace(offset=ahead, years_ahead=None, months_ahead=None, weeks_ahead=None, days_ahead=None)


def _from_now(parts: Parts, offset: Span, setting: Setting) -> Reading | None:
    if parts.clocks or parts.period or days.day_fields(parts) - {"days_ahead"} or parts.days_ahead:
        return None
    now = setting.now.astimezone(UTC)
    instant = _shifted(_shifted(setting.now, offset, setting), parts.shift or Span(), setting)
    seconds = round((instant.astimezone(UTC) - now).total_seconds())
    if seconds < 0:
        return Reading(build.at(instant, setting.zone), [])
    return Reading(build.after(max(seconds, 1), now, setting.zone), [])


def _shifted(moment: datetime, span: Span, setting: Setting) -> datetime:
    """Days keep the wall clock across a clock change; hours and minutes are elapsed time."""
    if span._replace(seconds=0) != Span():
        moment = datetime.combine(days.moved(moment.date(), span, official=setting.chinese), moment.timetz())
    return (moment.astimezone(UTC) + timedelta(seconds=span.seconds)).astimezone(moment.tzinfo)


def _anchor_offset(parts: Parts, offset: Span, setting: Setting) -> Parts | None:
    """In two weeks "on Friday" picks within that week, and in three months "on the 5th" within that month."""
    target = days.moved(setting.today, offset, official=setting.chinese)
    named, parts = days.day_fields(parts), parts._replace(offset=None, nearest=None)
    if named and named <= {"weekdays", "weekend"} and offset == Span(days=offset.days // 7 * 7):
        return parts._replace(weeks_ahead=offset.days // 7)
    if named & {"days", "nth"} and "months" not in named and offset == Span(months=offset.months):
        return parts._replace(months_ahead=offset.months)
    if named & {"months", "festival"} and offset == Span(months=offset.months // 12 * 12):
        return parts._replace(years_ahead=offset.months // 12)
    if named - {"weekdays", "days", "months"} and parts.days_ahead != 0:
        return None
    return parts._replace(days_ahead=None, year=target.year, months=(target.month,), days=(target.day,))


def _next_past_the_hour(minutes: tuple[int, ...], now: datetime) -> Clock:
    later = [minute for minute in minutes if minute > now.minute]
    return Clock(now.hour + (not later), min(later or minutes), exact=True)


def _all_day(parts: Parts, setting: Setting) -> Reading | None:
    if not days.day_fields(parts):
        return None
    today = setting.today
    options = days.candidates(parts, today)
    if _is_bare_weekday(parts) and parts.nearest is None:
        # Someone who meant today would have said so.
        options = [day for day in options if day != today]
    if not options:
        return None
    day = next((day for day in options if day >= today), options[-1])
    shift = parts.shift or Span()
    if shift.seconds:
        # Hours counted from a whole day run from its start; a lead time of hours has no clock to lead.
        start = _shifted(datetime.combine(day, time.min, setting.now.tzinfo), shift, setting)
        return Reading(build.at(start, setting.zone), []) if shift.seconds > 0 else None
    day = days.moved(day, shift, official=setting.chinese)
    notes = [phrase("times.no_hour")] if parts.routine else []
    return Reading(build.on_day(day, setting.zone, setting.day_starts), notes)


def _is_bare_weekday(parts: Parts) -> bool:
    return days.day_fields(parts) == {"weekdays"}


def _on_the_clock(parts: Parts, setting: Setting) -> Reading | None:
    now = setting.now.replace(tzinfo=None)
    seconds = hours.readings(parts.clocks[0], parts.period) if parts.clocks else _usual_hour(parts, now)
    if parts.clocks and parts.days_ahead == 0 and hours.is_midnight(parts.clocks[0]):
        seconds = [second % hours.DAY_SECONDS + hours.DAY_SECONDS for second in seconds]
    options = _walls(parts, seconds, setting) if seconds else []
    if not options:
        return None
    ahead = [option for option in options if _wall(*option) > now]
    day, second = ahead[0] if ahead else options[0 if parts.days_ahead == 0 and len(seconds) > 1 else -1]
    wall = _wall(day, second)
    if parts.shift:
        wall = datetime.combine(days.moved(wall.date(), parts.shift, official=setting.chinese), wall.time())
    schedule = build.at_local(wall.date(), wall.time(), setting.zone, setting.on_gap)
    if parts.shift and parts.shift.seconds and schedule.start:
        schedule = build.at(schedule.start + timedelta(seconds=parts.shift.seconds), setting.zone)
    notes = hours.half_of_day_note(second, seconds) if parts.clocks else [hours.usual_hour_note(second)]
    if parts.clocks and second == 0 and days.day_fields(parts):
        notes.append(phrase("times.midnight", date=day.isoformat()))
    return Reading(schedule, notes)


def _usual_hour(parts: Parts, now: datetime) -> list[int]:
    """Said during that part of the day, it is the next full hour that is at least half an hour away."""
    assert parts.period is not None
    usual, soon = parts.period.usual, now.hour + 1 + (now.minute > 30)
    is_today = parts.days_ahead == 0 or (usual >= 12 and not days.day_fields(parts))
    under_way = usual <= now.hour < min(parts.period.last, usual + 4)
    return [(soon if is_today and under_way else usual) * 3600]


def _wall(day: date, seconds: int) -> datetime:
    return datetime.combine(day, time.min) + timedelta(seconds=seconds)


def _walls(parts: Parts, seconds: list[int], setting: Setting) -> list[tuple[date, int]]:
    """Each day and time that the words can mean, in the order in which to try them."""
    today = setting.today if parts.days_ahead is not None else setting.now.date()
    still_night = setting.now.time() < setting.day_starts
    if not days.day_fields(parts):
        if len(seconds) > 1 and not still_night:
            seconds = [second for second in seconds if not hours.is_small_hour(second)]
        return [(today + timedelta(ahead), second) for ahead in (-1, 0, 1) for second in sorted(seconds)]
    options = days.candidates(parts, today)
    if parts.days_ahead != 0:
        return [(day, seconds[0]) for day in options]
    if still_night and seconds[0] > hours.DAY_SECONDS and options:
        options.insert(0, today - timedelta(1))
    return [(day, second) for day in options for second in seconds]


def _day_notes(parts: Parts, setting: Setting) -> list[Phrase]:
    notes, today, named = [], setting.today, days.day_fields(parts)
    if (parts.days_ahead or 0) > 0 and setting.small_hours:
        chosen = today + timedelta(parts.days_ahead or 0)
        notes.append(phrase("times.small_hours", chosen=chosen.isoformat(), other=(chosen - timedelta(1)).isoformat()))
    if _is_bare_weekday(parts) and parts.nearest is None and parts.weekdays == (today.isoweekday(),):
        notes.append(phrase("times.same_weekday"))
    if later := days.year_after(parts, today):
        notes.append(phrase("times.later_year", year=later.year))
    if parts.weekend or not named & {"days", "weekdays", "nth", "festival", "days_ahead", "working"}:
        notes += [phrase("times.stretch")] if named else []
    return notes
