import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.schedule.cautions import cautions
from mindyou.schedule.describe import describe
from mindyou.schedule.occurrences import first, upcoming

SHANGHAI = "Asia/Shanghai"
NOW = datetime(2027, 1, 4, 10, 7, 20, tzinfo=ZoneInfo(SHANGHAI))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FREQ=DAILY", "01-05 10:07, 01-06 10:07, 01-07 10:07"),
        ("rrule:freq=daily;byhour=9;", "01-05 09:00, 01-06 09:00, 01-07 09:00"),
        ("FREQ=DAILY;COUNT=2", "01-05 10:07, 01-06 10:07"),
        ("FREQ=DAILY;UNTIL=20270106", "01-05 10:07, 01-06 10:07"),
        ("FREQ=DAILY;UNTIL=20270106T020700Z", "01-05 10:07, 01-06 10:07"),
        ("FREQ=DAILY;UNTIL=20270106T100659", "01-05 10:07"),
        ("FREQ=MONTHLY;BYMONTHDAY=-1;BYHOUR=9", "01-31 09:00, 02-28 09:00, 03-31 09:00"),
        ("FREQ=MONTHLY;BYDAY=SA,1TU", "01-05 10:07, 01-09 10:07, 01-16 10:07"),
        ("FREQ=YEARLY;BYWEEKNO=20,21,22", "05-17 10:07, 05-24 10:07, 05-31 10:07"),
        ("DTSTART:20270103T090000\\nRRULE:FREQ=DAILY;COUNT=3", "01-05 09:00"),
        ("DTSTART:20270301T010000Z\r\nRRULE:FREQ=DAILY;COUNT=1", "03-01 09:00"),
        ("DTSTART;TZID=US/Eastern:20270313T090000\nRRULE:FREQ=DAILY", "03-13 22:00, 03-14 21:00, 03-15 21:00"),
        ("DTSTART;TZID=US/Eastern:20270313T023000\nRRULE:FREQ=DAILY;COUNT=2", "03-13 15:30, 03-15 14:30"),
        ("DTSTART:00010101T000000Z\nRRULE:FREQ=MINUTELY;INTERVAL=20", "01-04 10:20, 01-04 10:40, 01-04 11:00"),
    ],
)
def test_rules_occur_as_written_and_keep_their_spelling(text, expected):
    schedule = build.rrule(text, NOW, SHANGHAI)
    found = [f"{at.astimezone(NOW.tzinfo):%m-%d %H:%M}" for at in upcoming(schedule, NOW, 3)]
    assert (", ".join(found), schedule.expression) == (expected, text)


def test_a_date_only_start_is_all_day():
    schedule = build.rrule("DTSTART;VALUE=DATE:20200104\nRRULE:FREQ=YEARLY", NOW, SHANGHAI)
    assert schedule.all_day
    assert first(schedule, NOW) == NOW.replace(hour=0, minute=0, second=0)


def test_an_all_day_rule_made_on_one_of_its_days_includes_that_day():
    schedule = build.rrule("FREQ=MONTHLY;BYMONTHDAY=4;BYHOUR=5", NOW, SHANGHAI)._replace(all_day=True)
    assert first(schedule, NOW) == NOW.replace(hour=5, minute=0, second=0)


def test_a_start_in_a_gap_is_refused_unless_shifted():
    text = "DTSTART;TZID=America/New_York:20270314T023000\nRRULE:FREQ=DAILY;COUNT=2"
    with pytest.raises(MindyouError, match="does not exist"):
        build.rrule(text, NOW, SHANGHAI)
    shifted = upcoming(build.rrule(text, NOW, SHANGHAI, "shift"), NOW, 3)
    assert shifted == [datetime(2027, 3, 14, 7, tzinfo=UTC), datetime(2027, 3, 15, 6, 30, tzinfo=UTC)]


REFUSED = {
    "invalid_rule": [
        *("", "daily", "FREQ=OFTEN", "INTERVAL=2", "FREQ=DAILY;FREQ=WEEKLY", "FREQ=DAILY;INTERVAL=0", "FREQ=DAILY;X=1"),
        *("FREQ=DAILY;COUNT=0", "FREQ=DAILY;COUNT=10001", "FREQ=DAILY;COUNT=2;UNTIL=20280101", "FREQ=DAILY;UNTIL=soon"),
        *("FREQ=DAILY;BYHOUR=24", "FREQ=DAILY;BYHOUR=", "FREQ=MONTHLY;BYMONTHDAY=0", "FREQ=MONTHLY;BYDAY=6MO"),
        *("FREQ=WEEKLY;BYDAY=1MO", "FREQ=WEEKLY;BYMONTHDAY=1", "FREQ=MONTHLY;BYWEEKNO=1", "FREQ=WEEKLY;WKST=XX"),
        *("FREQ=DAILY\nFREQ=WEEKLY", "FREQ=DAILY\nEXDATE:20270105T090000", "DTSTART:20270230T090000\nFREQ=DAILY"),
        "DTSTART;TZID=Asia/Tokyo:20270105T090000Z\nFREQ=DAILY",
    ],
    "invalid_time_zone": ["DTSTART;TZID=Mars/Base:20270105T090000\nRRULE:FREQ=DAILY"],
    "frequency_too_high": ["FREQ=SECONDLY", "FREQ=MINUTELY;BYSECOND=0,30", "FREQ=YEARLY;BYSECOND=1,2"],
    "not_future": ["DTSTART:20200101T090000\nRRULE:FREQ=DAILY;COUNT=5", "FREQ=DAILY;UNTIL=20200101"],
    "time_out_of_range": [
        *("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30", "FREQ=MINUTELY;BYSETPOS=2"),
        *("FREQ=DAILY;INTERVAL=7;BYDAY=TU", "FREQ=HOURLY;INTERVAL=2;BYHOUR=9", "FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2"),
        "FREQ=YEARLY;INTERVAL=999999999",
    ],
}


@pytest.mark.parametrize(("code", "text"), [(code, text) for code in REFUSED for text in REFUSED[code]])
def test_bad_rules_are_refused(code, text):
    with pytest.raises(MindyouError) as refusal:
        first(build.rrule(text, NOW, SHANGHAI), NOW)
    assert refusal.value.code == code
    assert refusal.value.explain("zh") != refusal.value.explain("en")


DAY_PARTS = {
    "YEARLY": "BYMONTH=2,7 BYYEARDAY=1,100,-1 BYWEEKNO=1,20,-1;BYDAY=MO,SU BYDAY=20MO,-1FR BYMONTH=11;BYDAY=4TH"
    " BYMONTHDAY=13;BYDAY=FR BYDAY=MO,FR;BYSETPOS=1,-2",
    "MONTHLY": "BYMONTHDAY=1,31,-2 BYDAY=2TU,-1SU BYDAY=5FR BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"
    " BYMONTHDAY=28,29;BYSETPOS=-1 BYDAY=WE",
    "WEEKLY": "BYDAY=SU,TU BYDAY=MO,FR;BYMONTH=1,12 BYDAY=MO,WE,SU;BYSETPOS=-1",
    "DAILY": "BYDAY=SA,SU BYMONTHDAY=1,-1 BYMONTH=3 BYSETPOS=-1",
    "HOURLY": "BYDAY=MO BYMONTHDAY=5 BYYEARDAY=-1 BYSETPOS=1",
    "MINUTELY": "BYDAY=TU,WE BYMONTH=6",
}


def random_rule(chance):
    frequency = chance.choice(list(DAY_PARTS))
    parts = [
        f"FREQ={frequency}",
        chance.choice(["", "", "INTERVAL=11", "INTERVAL=13"]),
        chance.choice(["", "WKST=SU", "WKST=TH"]),
        chance.choice(["", *DAY_PARTS[frequency].split()]),
        chance.choice(["", "BYHOUR=9", "BYHOUR=0,17,23"]),
        chance.choice(["", "BYMINUTE=0,45"]),
    ]
    start = datetime(2020, 1, 1) + timedelta(seconds=chance.randrange(3 * 10**8))
    return f"DTSTART:{start:%Y%m%dT%H%M%S}Z\nRRULE:{';'.join(filter(None, parts))}", start.replace(tzinfo=UTC)


def test_random_rules_agree_with_walking_dateutil_from_the_start():
    chance = random.Random(5545)
    for _ in range(300):
        text, start = random_rule(chance)
        expected = list(islice(rrulestr(text), 8))
        schedule = build.rrule(text, start, SHANGHAI)
        assert upcoming(schedule, start - timedelta(days=400), 8) == expected, text
        assert upcoming(schedule, expected[4], 3) == expected[5:], text


def test_any_rule_can_be_described_and_cautioned_in_both_languages():
    chance = random.Random(1)
    for _ in range(300):
        text, start = random_rule(chance)
        schedule = build.rrule(text, start, SHANGHAI)
        assert describe(schedule, "en").isascii()
        assert not any("a" <= letter <= "z" for letter in describe(schedule, "zh"))
        assert all(caution.say("zh") != caution.say("en") for caution in cautions(schedule, start))
