"""Wall-clock schedules against a scan that watches the clock minute by minute."""

import random
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou.schedule import build
from mindyou.schedule.occurrences import catch_up, next_after, upcoming

MINUTE = timedelta(minutes=1)
CHANGES = [
    ("America/New_York", "2024-03-10T07:00Z"),
    ("America/New_York", "2024-11-03T06:00Z"),
    ("Europe/Dublin", "2024-03-31T01:00Z"),
    ("Europe/Dublin", "2024-10-27T01:00Z"),
    ("Australia/Lord_Howe", "2024-04-06T15:00Z"),  # Half an hour.
    ("Australia/Lord_Howe", "2024-10-05T15:30Z"),
    ("America/Santiago", "2024-04-07T03:00Z"),  # At midnight.
    ("America/Santiago", "2024-09-08T04:00Z"),
    ("America/Nuuk", "2024-03-31T01:00Z"),  # The day's last hour is missing.
    ("America/St_Johns", "2010-11-07T02:31Z"),  # Back over midnight.
    ("Antarctica/Troll", "2024-10-27T01:00Z"),  # Two hours.
    ("Pacific/Apia", "2011-12-30T10:00Z"),  # A whole day is missing.
]


def watched_clock(zone, change):
    """For each minute: the instant, the wall time if it is new, and the wall times just jumped over."""
    start = change - timedelta(days=2)
    highest = start.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
    rows = []
    for moment in (start + n * MINUTE for n in range(1, 4 * 24 * 60)):
        wall = moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
        if wall > highest:
            rows.append((moment, wall, [highest + n * MINUTE for n in range(1, (wall - highest) // MINUTE)]))
            highest = wall
    return rows


def random_schedule(chance, zone, change):
    near = change.astimezone(ZoneInfo(zone)).hour
    hours = {(near + chance.randint(-2, 1)) % 24 for _ in range(chance.randint(1, 3))}
    hours = chance.choice([hours, hours, set(range(24))])
    minutes = set(chance.sample([0, 1, 15, 29, 30, 31, 45, 59], chance.randint(1, 4)))
    weekdays = set(chance.sample(range(1, 8), chance.randint(5, 7)))
    kind = chance.choice(["daily", "weekly", "cron", "rrule"])
    if kind in ("daily", "weekly"):
        hours, minutes = {chance.choice(sorted(hours))}, {chance.choice(sorted(minutes))}
    if kind in ("daily", "rrule"):
        weekdays = set(range(1, 8))
    by_hour, by_minute, by_day = (",".join(map(str, values)) for values in (hours, minutes, weekdays))
    rule = f"FREQ={chance.choice(['DAILY', 'HOURLY', 'MINUTELY'])};BYHOUR={by_hour};BYMINUTE={by_minute}"
    schedule = {
        "daily": build.daily(time(min(hours), min(minutes)), zone),
        "weekly": build.weekly(time(min(hours), min(minutes)), weekdays, zone),
        "cron": build.cron(f"{by_minute} {by_hour} * * {by_day}", zone),
        "rrule": build.rrule(rule, change - timedelta(days=9), zone),
    }[kind]
    return schedule, lambda wall: wall.minute in minutes and wall.hour in hours and wall.isoweekday() in weekdays


@pytest.mark.parametrize("on_gap", ["skip", "shift"])
@pytest.mark.parametrize(("zone", "moment"), CHANGES)
def test_occurrences_and_catching_up_agree_with_a_minute_scan(zone, moment, on_gap):
    change, chance = datetime.fromisoformat(moment), random.Random(zone + moment + on_gap)
    assert change.astimezone(ZoneInfo(zone)).utcoffset() != (change - MINUTE).astimezone(ZoneInfo(zone)).utcoffset()
    clock = watched_clock(zone, change)
    for _ in range(25):
        schedule, matches = random_schedule(chance, zone, change)
        schedule = schedule._replace(on_gap=on_gap, until=clock[-1][0])
        expected = [
            at for at, wall, jumped in clock if matches(wall) or (on_gap == "shift" and any(map(matches, jumped)))
        ]
        assert upcoming(schedule, clock[0][0] - MINUTE, len(expected) + 1) == expected, schedule
        for seconds in (0, chance.randint(-9000, 9000), chance.randint(0, 3600), chance.randint(0, 150_000)):
            now = change + timedelta(seconds=seconds)
            past = [at for at in expected if at <= now]
            following = next((at for at in expected if at > now), None)
            assert next_after(schedule, now.astimezone(ZoneInfo(zone))) == following, (schedule, now)
            if past:
                due = chance.randrange(len(past))
                assert catch_up(schedule, past[due], now) == (past[-1], len(past) - due - 1, following), (schedule, now)
