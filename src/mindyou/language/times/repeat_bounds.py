"""Where a repeat starts and ends."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from mindyou.language.times import days
from mindyou.language.times.once import read_once
from mindyou.language.times.parts import DAY, Parts, Span
from mindyou.language.times.when import Setting
from mindyou.schedule import wall
from mindyou.schedule.zones import zone_named

_STRETCH_FIELDS = {"year", "months", "days", "years_ahead", "months_ahead", "weeks_ahead", "days_ahead"}


class Bounds(NamedTuple):
    start: datetime | None
    until: datetime | None


def bounded(parts: Parts, setting: Setting) -> tuple[Parts, Bounds] | None:
    """The bounds, and the parts without the words that gave them. None if one is impossible."""
    start = until = None
    if _names_a_stretch(parts):
        if not (stretch := _stretch(parts, setting.today)):
            return None
        zone = zone_named(setting.zone)
        start, until = wall.start_of_day(stretch[0], zone), wall.end_of_day(stretch[1], zone)
        kept = parts.days if parts.cycle and parts.cycle.months else ()
        parts = parts._replace(
            year=None, months=(), days=kept, years_ahead=None, months_ahead=None, weeks_ahead=None, days_ahead=None
        )
    starting = parts.starting or (Parts(offset=parts.offset) if parts.offset else None)
    if starting and starting.offset != Span() and not (start := _edge(starting, setting, closing=False)):
        return None
    if parts.until:
        # "From Monday until Friday" ends on the Friday after that Monday.
        counts_on = (
            start
            and start > setting.now
            and not days.day_fields(parts.until) & {"days_ahead", "weeks_ahead", "months_ahead", "years_ahead"}
            and not parts.until.offset
        )
        then = start.astimezone(setting.now.tzinfo) if start and counts_on else setting.now
        if not (until := _edge(parts.until, setting._replace(now=then, today=then.date()), closing=True)):
            return None
    return parts, Bounds(start, until)


def _edge(parts: Parts, setting: Setting, *, closing: bool) -> datetime | None:
    reading = None if parts.vague else read_once(parts, setting)
    if not reading or not (instant := reading.schedule.start):
        return None
    if not reading.schedule.all_day:
        return instant
    zone = zone_named(setting.zone)
    day = instant.astimezone(zone).date()
    return wall.end_of_day(day, zone) if closing else wall.start_of_day(day, zone)


def _names_a_stretch(parts: Parts) -> bool:
    """Phrases such as "every day next week" end; "every March 3rd" and "every 15th" do not."""
    named = days.day_fields(parts) & _STRETCH_FIELDS
    if named - {"months", "days"}:
        return True
    if parts.lunar or parts.nth or parts.quarters or not named:
        return False
    return (
        parts.cycle == DAY
        or (not parts.cycle and bool(parts.step))
        or (named == {"months"} and not (parts.cycle and parts.cycle.months))
    )


def _stretch(parts: Parts, today: date) -> tuple[date, date] | None:
    if parts.days_ahead is not None:
        day = today + timedelta(parts.days_ahead)
        return day, day
    if parts.weeks_ahead is not None:
        monday = days.week_start(today, parts.weeks_ahead)
        return monday, monday + timedelta(6)
    frame = Parts(year=parts.year, years_ahead=parts.years_ahead, months_ahead=parts.months_ahead)
    monthly = parts.cycle and parts.cycle.months
    if not parts.months and parts.months_ahead is None and (monthly or not parts.days):
        year = parts.year or today.year + (parts.years_ahead or 0)
        return date(year, 1, 1), date(year, 12, 31)
    span = (1, -1) if monthly or not parts.days else (parts.days[0], parts.days[-1])
    ends = [
        day for day in days.candidates(frame._replace(months=parts.months[-1:], days=span[1:]), today) if day >= today
    ]
    if not ends:
        return None
    first = ends[0].replace(month=(*parts.months, ends[0].month)[0], day=span[0] if span[0] > 0 else ends[0].day)
    return first, ends[0]
