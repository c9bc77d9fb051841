"""Seeded random combinations, against a scan of every quarter of an hour that shares no code with the product.

Each stretch crosses a clock change or a Chinese holiday. The holidays are copied from the State Council's notice.
"""

import random
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import pytest

from mindyou.model.schedule import Length, Skip
from mindyou.schedule import build, compose, occurrences
from mindyou.schedule.describe import describe
from mindyou.store.reminder_json import decode_schedule, encode_schedule

STEP, DAY = timedelta(minutes=15), timedelta(days=1)
CHECKED, MARGIN = 30 * DAY, 45 * DAY
STRETCHES = [
    ("America/New_York", "2026-02-25"),
    ("America/New_York", "2026-10-15"),
    ("Australia/Lord_Howe", "2026-03-25"),
    ("America/Santiago", "2026-03-25"),
    ("America/Santiago", "2026-08-28"),
    ("Asia/Shanghai", "2026-02-05"),
    ("Asia/Shanghai", "2026-09-15"),
]
BREAKS = [(1, 1, 3), (2, 15, 23), (4, 4, 6), (5, 1, 5), (6, 19, 21), (9, 25, 27), (10, 1, 7)]
HOLIDAYS = {date(2026, month, day) for month, first, last in BREAKS for day in range(first, last + 1)}
MADE_UP = {date(2026, *each) for each in [(1, 4), (2, 14), (2, 28), (5, 9), (9, 20), (10, 10)]}
CLOCKS = [time(0), time(0, 30), time(1, 30), time(1, 45), time(2), time(2, 15), time(9), time(18), time(23, 30)]


@cache
def grid(zone, opening):
    """Every quarter of an hour, with what the wall clock reads."""
    instants = (opening - MARGIN + n * STEP for n in range((CHECKED + 2 * MARGIN) // STEP))
    return {each: each.astimezone(ZoneInfo(zone)).replace(tzinfo=None, fold=0) for each in instants}


@cache
def first_readings(zone, opening):
    return {wall: instant for instant, wall in reversed(grid(zone, opening).items())}


def is_workday(day):
    return day in MADE_UP or (day.isoweekday() <= 5 and day not in HOLIDAYS)


def landing(day, direction, weekdays, steps):
    def fits(each):
        return each.isoweekday() in weekdays if weekdays else is_workday(each)

    if not steps and fits(day):
        return day
    others = (day + n * DAY * (1 if direction == "after" else -1) for n in range(1, 40))
    return [each for each in others if fits(each)][max(steps - 1, 0)]


def random_rule(rng, zone, opening):
    """A rule, and its instants."""
    walls, readings = grid(zone, opening), first_readings(zone, opening)
    kind, clock = rng.choice(["at", "every", "weekly", "monthly", "cron"]), rng.choice(CLOCKS)
    if kind == "at":
        instant = opening + rng.randrange(CHECKED // STEP) * STEP
        return build.at(instant, zone), {instant}
    if kind == "every":
        step, start = rng.choice([2, 7, 20, 96, 300]) * STEP, opening + rng.randrange(-200, 200) * STEP
        instants = {each for each in walls if each >= start and not (each - start) % step}
        return build.every(step.total_seconds(), opening, zone, start), instants
    weekdays, month_day = rng.sample(range(1, 8), rng.randint(1, 7)), rng.randint(1, 28)
    days, clocks = {wall.date() for wall in readings}, [clock]
    if kind == "weekly":
        rule, days = build.weekly(clock, weekdays, zone), {day for day in days if day.isoweekday() in weekdays}
    elif kind == "monthly":
        text = f"FREQ=MONTHLY;BYMONTHDAY={month_day};BYHOUR={clock.hour};BYMINUTE={clock.minute}"
        rule, days = build.rrule(text, opening - 2 * MARGIN, zone), {day for day in days if day.day == month_day}
    else:
        rule, clocks = build.cron("30 1,2,23 * * *", zone), [time(1, 30), time(2, 30), time(23, 30)]
    if rng.random() < 0.5:
        shift = rng.choice(["before", "after"]), rng.choice([(), (), (1, 2, 3, 4, 5), (5,)]), rng.randint(0, 2)
        rule, days = compose.shifted(rule, *shift), {landing(day, *shift) for day in days}
    wanted = (datetime.combine(day, each) for day in days for each in clocks)
    return rule, {readings[wall] for wall in wanted if wall in readings}


def random_exception(rng, opening, events):
    """An exception, and whether it meets an instant whose wall time is given."""
    weekdays, (opens, closes) = tuple(rng.sample(range(1, 8), 2)), rng.sample(CLOCKS, 2)
    first = opening.date() + rng.randrange(30) * DAY
    last, one = first + rng.choice([0, 0, 4]) * DAY, rng.choice(sorted(events) or [opening])

    def in_hours(wall):
        return opens <= wall.time() < closes if opens < closes else not closes <= wall.time() < opens

    return rng.choice(
        [
            (Skip(weekdays=weekdays), lambda _, wall: wall.isoweekday() in weekdays),
            (compose.on_dates(first, last), lambda _, wall: first <= wall.date() <= last),
            (Skip(from_clock=opens, to_clock=closes), lambda _, wall: in_hours(wall)),
            (
                Skip(weekdays=weekdays, from_clock=opens, to_clock=closes),
                lambda _, wall: wall.isoweekday() in weekdays and in_hours(wall),
            ),
            (Skip(month_days=(-1, 3)), lambda _, wall: wall.day == 3 or (wall + DAY).day == 1),
            (Skip(holidays=True), lambda _, wall: wall.date() in HOLIDAYS),
            (Skip(instant=one), lambda instant, _: instant == one),
        ]
    )


def warnings_of(event, ahead, zone, opening):
    walls, readings = grid(zone, opening), first_readings(zone, opening)
    found = set()
    for length in ahead:
        if not length.days:
            found.add(event - timedelta(seconds=length.seconds))
            continue
        wall = datetime.combine(walls[event].date() - length.days * DAY, length.clock or walls[event].time())
        while wall not in readings:
            wall += STEP
        found.add(readings[wall])
    return found if any(walls[each].date() == walls[event].date() for each in found) else found | {event}


def random_case(rng, zone, opening):
    rules = [random_rule(rng, zone, opening) for _ in range(rng.randint(1, 3))]
    schedule, walls = compose.several(rule for rule, _ in rules), grid(zone, opening)
    events = {each for _, instants in rules for each in instants if opening - 2 * DAY < each < opening + 42 * DAY}
    for _ in range(rng.randint(0, 3) * schedule.repeats):
        skip, meets = random_exception(rng, opening, events)
        schedule, events = (
            compose.excepting(schedule, [skip]),
            {each for each in events if not meets(each, walls[each])},
        )
    extra = {opening + rng.randrange(CHECKED // STEP) * STEP for _ in range(rng.choice([0, 0, 2]))}
    schedule, events = compose.with_extra(schedule, extra), events | extra
    choices = [Length(seconds=900), Length(seconds=7200), Length(days=1), Length(days=9), Length(0, 2, 0, time(2, 15))]
    ahead = rng.sample(choices, rng.choice([0, 0, 1, 3]))
    every = {each for event in events for each in warnings_of(event, ahead, zone, opening)}
    return compose.warned(schedule, ahead), sorted(each for each in every if opening < each <= opening + CHECKED)


@pytest.mark.parametrize(("zone", "day"), STRETCHES)
def test_combined_schedules_occur_when_a_scan_says(zone, day):
    opening = datetime.fromisoformat(day).replace(tzinfo=UTC)
    for seed in range(60):
        rng = random.Random(f"{zone} {day} {seed}")
        schedule, expected = random_case(rng, zone, opening)
        case = seed, describe(schedule, "en"), describe(schedule, "zh")
        assert decode_schedule(encode_schedule(schedule)) == schedule, case
        found = occurrences.upcoming(schedule, opening, len(expected) + 1)
        assert [each for each in found if each <= opening + CHECKED] == expected, case
        for index in rng.sample(range(len(expected) - 1), min(10, max(len(expected) - 1, 0))):
            this, following = expected[index : index + 2]
            between = this + (following - this) * rng.choice([0, rng.random()])
            assert occurrences.next_after(schedule, between) == following, case
        if len(expected) > 1:
            index = rng.randrange(len(expected) - 1)
            caught = occurrences.catch_up(schedule, expected[0], expected[index] + timedelta(minutes=1))
            assert caught == (expected[index], index, expected[index + 1]), case
