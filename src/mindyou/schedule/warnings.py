"""The occurrences of a schedule that warns ahead of its events."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from heapq import merge
from itertools import groupby, islice
from zoneinfo import ZoneInfo

from mindyou.model.schedule import Length, Occasion, Schedule
from mindyou.schedule import lengths
from mindyou.schedule.wall import local, start_of_day
from mindyou.schedule.zones import zone_named

EventsAfter = Callable[[datetime], Iterator[datetime]]

_TICK = timedelta(microseconds=1)
_EARLIEST = datetime(13, 1, 1, tzinfo=UTC)


def warnings(
    schedule: Schedule, after: datetime, events_after: EventsAfter, is_all_day: Callable[[datetime], bool]
) -> Iterator[Occasion]:
    """Every warning strictly after an instant, and each event with no warning on its day, in order.

    Where several fall on one instant, it is for the nearest event.
    """
    zone, after = zone_named(schedule.zone), max(after, _EARLIEST)

    def asked(length: Length) -> Iterator[Occasion]:
        for at, event in _counted_back(length, after, events_after, zone):
            yield Occasion(at, event, length.clock is None and is_all_day(event))

    def is_spared(event: datetime) -> bool:
        day = local(event, zone).date()
        return any(local(lengths.before(event, length, zone), zone).date() == day for length in schedule.ahead)

    # Events are spared after the merge: it would search for ever for the first of a series that are all spared.
    unasked = (Occasion(event, event, is_all_day(event), asked=False) for event in events_after(after))
    for _, same in groupby(merge(unasked, *map(asked, schedule.ahead)), lambda each: each.at):
        kept = [each for each in same if each.asked or not is_spared(each.event)]
        if kept:
            yield Occasion(*kept[0][:2], all(each.all_day for each in kept), any(each.asked for each in kept))


def _counted_back(
    length: Length, after: datetime, events_after: EventsAfter, zone: ZoneInfo
) -> Iterator[tuple[datetime, datetime]]:
    """Each warning of one length, with its event."""
    with suppress(OverflowError):
        opening = after + timedelta(seconds=length.seconds)
        if not lengths.is_on_the_calendar(length):
            yield from ((lengths.before(event, length, zone), event) for event in events_after(opening))
            return
        wall = local(opening, zone)
        first_day = lengths.first_day_reaching(wall.date(), length)
        if _keeps_order(length, wall.date(), zone):
            opening = datetime.combine(first_day, wall.time(), zone)
        else:
            opening = start_of_day(first_day, zone) - _TICK
        for day, events in groupby(events_after(opening), partial(_day_of_warning, length, zone)):
            # With a clock time, the events of one day share one warning, which is for the first of them.
            group = islice(events, None if length.clock is None else 1)
            pairs = ((lengths.before(event, length, zone), event) for event in group)
            yield from (
                pair for pair in (pairs if _keeps_order(length, day, zone) else sorted(pairs)) if pair[0] > after
            )


def _day_of_warning(length: Length, zone: ZoneInfo, event: datetime) -> date:
    return lengths.day_before(local(event, zone).date(), length)


def _keeps_order(length: Length, day: date, zone: ZoneInfo) -> bool:
    """Whether this day's warnings come in the order of their events. If not, the day must be read whole.

    They may not near a clock change, or at the end of a month, which several days of a longer month fall back to.
    """
    if length.clock is not None or (length.months and (day + timedelta(length.days)).day >= 28):
        return False
    return all(
        len({zone.utcoffset(datetime.combine(each + timedelta(days), time.min)) for days in (-1, 2)}) == 1
        for each in (day, lengths.first_day_reaching(day, length))
    )
