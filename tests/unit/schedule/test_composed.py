"""Several times, exceptions, shifts, warnings and repeats from completion, one example at a time."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Length, Skip
from mindyou.schedule import build, compose, occurrences
from mindyou.schedule.cautions import cautions
from mindyou.schedule.describe import describe
from mindyou.schedule.lengths import length_text, read_length
from mindyou.store.reminder_json import decode_schedule, encode_schedule

ZONE, DAY_STARTS = "Asia/Shanghai", time(4)


def china(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC)


NOW = china("2027-01-04 10:00")


def shown(instants):
    return [f"{each.astimezone(ZoneInfo(ZONE)):%m-%d %H:%M}" for each in instants]


def monthly(day, now=NOW):
    return build.rrule(f"FREQ=MONTHLY;BYMONTHDAY={day};BYHOUR=9", now, ZONE)


def day(text):
    return build.on_day(text, ZONE, DAY_STARTS)


NINE = build.daily(time(9), ZONE)
HOURLY = build.cron("0 * * * *", ZONE)
EXAMPLES = {
    "two rules": (
        compose.several([build.weekly(time(7), (1, 2, 3, 4, 5), ZONE), build.weekly(time(9), (6, 7), ZONE)]),
        ["01-05 07:00", "01-06 07:00", "01-07 07:00", "01-08 07:00", "01-09 09:00"],
        "every Monday to Friday at 07:00; every Saturday and Sunday at 09:00",
        "每周一至周五 07:00；每周六、周日 09:00",
    ),
    "a time and a date": (
        compose.several([day("2027-01-07"), build.after(1800, NOW, ZONE)]),
        ["01-04 10:30", "01-07 04:00"],
        "Mon 2027-01-04 10:30; Thu 2027-01-07",
        "2027-01-04 周一 10:30；2027-01-07 周四",
    ),
    "weekends and a range": (
        compose.excepting(NINE, [Skip(weekdays=(7, 6)), compose.on_dates("2027-01-06", "2027-01-07")]),
        ["01-05 09:00", "01-08 09:00", "01-11 09:00", "01-12 09:00", "01-13 09:00"],
        "every day at 09:00, except weekends and 2027-01-06 to 2027-01-07",
        "每天 09:00，周末、2027-01-06 至 2027-01-07 除外",
    ),
    "hours over midnight": (
        compose.excepting(HOURLY, [Skip(from_clock=time(13), to_clock=time(8))]),
        ["01-04 11:00", "01-04 12:00", "01-05 08:00", "01-05 09:00", "01-05 10:00"],
        "every hour, except from 13:00 to 08:00",
        "每小时，13:00 至 08:00 除外",
    ),
    "one moved": (
        compose.moved(NINE, china("2027-01-06 09:00"), china("2027-01-06 15:00")),
        ["01-05 09:00", "01-06 15:00", "01-07 09:00", "01-08 09:00", "01-09 09:00"],
        "every day at 09:00, except Wed 2027-01-06 09:00, also Wed 2027-01-06 15:00",
        "每天 09:00，2027-01-06 周三 09:00 除外，另加 2027-01-06 周三 15:00",
    ),
    "the working day after": (
        compose.shifted(monthly(17), "after"),
        ["01-18 09:00", "02-17 09:00", "03-17 09:00", "04-19 09:00", "05-17 09:00"],
        "every month on the 17th at 09:00, or the next Chinese working day if it is not one",
        "每月 17 日 09:00，不是工作日则顺延",
    ),
    "the last weekday before the 15th": (
        compose.shifted(monthly(15), "before", compose.MONDAY_TO_FRIDAY, 1),
        ["01-14 09:00", "02-12 09:00", "03-12 09:00", "04-14 09:00", "05-14 09:00"],
        "every month on the 15th at 09:00, moved to the last weekday before that",
        "每月 15 日 09:00，取此前最后一个平日（周一至周五）",
    ),
    "the first Friday after a day that has just passed": (
        compose.shifted(monthly(2), "after", [5], 1),
        ["01-08 09:00", "02-05 09:00", "03-05 09:00", "04-09 09:00", "05-07 09:00"],
        "every month on the 2nd at 09:00, moved to the first Friday after that",
        "每月 2 日 09:00，取此后第一个周五",
    ),
    "a date, warned": (
        compose.warned(day("2027-01-20"), ["3d"]),
        ["01-17 04:00", "01-20 04:00"],
        "Wed 2027-01-20, with a reminder 3 days before",
        "2027-01-20 周三，提前 3 天提醒",
    ),
    "a warning on the day spares the event": (
        compose.warned(build.at(china("2027-01-20 15:00"), ZONE), ["30m", "1d@20:00"]),
        ["01-19 20:00", "01-20 14:30"],
        "Wed 2027-01-20 15:00, with a reminder 1 day before at 20:00 and 30 min before",
        "2027-01-20 周三 15:00，提前 1 天 20:00、提前 30 分钟提醒",
    ),
    "a lunar birthday": (
        compose.warned(build.lunar(3, 8, DAY_STARTS, ZONE)._replace(all_day=True), ["3d", 0]),
        ["04-11 04:00", "04-14 04:00", "03-30 04:00", "04-02 04:00", "04-18 04:00"],
        "every year on day 8 of lunar month 3, with a reminder 3 days before and on the day",
        "每年农历三月初八，提前 3 天、当天提醒",
    ),
    "from completion": (
        compose.after_done("4w", NOW, ZONE, DAY_STARTS),
        ["02-01 04:00"],
        "28 days after each time it is done",
        "每次完成后 28 天",
    ),
}


@pytest.mark.parametrize(("schedule", "first", "english", "chinese"), EXAMPLES.values(), ids=EXAMPLES)
def test_it_occurs_is_described_and_is_stored(schedule, first, english, chinese):
    assert shown(occurrences.upcoming(schedule, NOW, 5)) == first
    assert (describe(schedule, "en"), describe(schedule, "zh")) == (english, chinese)
    assert decode_schedule(encode_schedule(schedule)) == schedule


def test_a_plain_schedule_is_stored_as_the_first_release_stored_it():
    stored = '{"kind":"weekly","zone":"Asia/Shanghai","clock":"09:00:00","weekdays":[1,5]}'
    assert encode_schedule(decode_schedule(stored)) == stored


def test_holidays_are_the_whole_break_and_no_other_weekend():
    schedule = compose.excepting(NINE, [Skip(holidays=True)])
    found = shown(occurrences.upcoming(schedule, china("2026-09-29 10:00"), 5))
    assert [each[:5] for each in found] == ["09-30", "10-08", "10-09", "10-10", "10-11"]


def test_a_year_with_no_arrangements_still_has_its_fixed_holidays():
    now = china("2040-09-20 10:00")
    schedule = compose.shifted(monthly(1, now), "after")
    assert occurrences.first(schedule, now) > china("2040-10-03 23:00")
    assert [each.key for each in cautions(schedule, now)] == ["schedule.caution_no_holidays"]


def test_each_warning_knows_its_event_and_whether_it_has_a_clock_time():
    schedule = compose.warned(day("2027-01-20"), ["1d@09:00"])
    event = china("2027-01-20 04:00")
    assert list(occurrences.occasions(schedule, NOW)) == [
        (china("2027-01-19 09:00"), event, False, True),
        (event, event, True, False),
    ]
    assert shown(occurrences.asked_for(schedule, NOW, 4)) == ["01-19 09:00"]


def test_a_warning_that_has_passed_is_reported_and_the_event_still_comes():
    schedule = compose.warned(day("2027-01-05"), ["3d"])
    assert shown(occurrences.asked_for(schedule, NOW, 4)) == ["01-05 04:00"]
    assert [each.key for each in cautions(schedule, NOW)] == ["schedule.caution_warning_passed"]


def test_a_repeat_from_completion_keeps_its_clock_and_its_exceptions():
    schedule = compose.after_done("3d", NOW, ZONE, DAY_STARTS, compose.excepting(NINE, [Skip(weekdays=(6, 7))]))
    assert shown(occurrences.upcoming(schedule, NOW, 3)) == ["01-05 09:00"]
    done_at = china("2027-01-06 22:00")
    assert shown(occurrences.upcoming(compose.restarted(schedule, done_at), done_at, 3)) == ["01-11 09:00"]


def test_a_count_leaves_out_the_exceptions_and_follows_a_shift():
    counted = build.limited(compose.excepting(NINE, [Skip(weekdays=(3,))]), NOW, count=3)
    assert shown(occurrences.upcoming(counted, NOW, 9)) == ["01-05 09:00", "01-07 09:00", "01-08 09:00"]
    counted = compose.shifted(build.limited(monthly(10), NOW, count=4), "after")
    assert shown(occurrences.upcoming(counted, NOW, 9))[3:] == ["04-12 09:00"]


@pytest.mark.parametrize(
    ("given", "length"),
    [
        ("30m", Length(seconds=1800)),
        ("1d12h", Length(days=1, seconds=43_200)),
        (" 2 Weeks ", Length(days=14)),
        ("1mo", Length(months=1)),
        ("3天", Length(days=3)),
        ("1d@20:00", Length(days=1, clock=time(20))),
        (timedelta(days=2), Length(days=2)),
        (90, Length(seconds=90)),
    ],
)
def test_lengths_are_read_and_written(given, length):
    assert read_length(given) == length == read_length(length_text(length))


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (lambda: compose.several(build.daily(time(hour), ZONE) for hour in range(21)), "too_many_parts"),
        (lambda: compose.warned(NINE, [f"{n}d" for n in range(1, 12)]), "too_many_warnings"),
        (
            lambda: compose.excepting(NINE, (compose.on_dates(date(2027, 1, 1) + timedelta(n)) for n in range(1001))),
            "too_many_exceptions",
        ),
        (lambda: compose.excepting(NINE, [Skip()]), "bad_exception"),
        (lambda: compose.on_dates("2027-01-09", "2027-01-08"), "bad_exception"),
        (lambda: compose.excepting(day("2027-01-20"), [Skip(holidays=True)]), "exception_on_one_shot"),
        (lambda: compose.warned(day("2027-01-20"), ["2h"]), "hours_ahead_of_date"),
        (lambda: compose.warned(NINE, ["3"]), "bad_length"),
        (lambda: compose.warned(NINE, ["11y"]), "bad_length"),
        (lambda: compose.moved(NINE, NOW, NOW), "no_such_occurrence"),
        (lambda: compose.shifted(build.every(3600, NOW, ZONE), "after"), "shift_on_interval"),
        (lambda: compose.after_done("5s", NOW, ZONE, DAY_STARTS), "too_often"),
    ],
)
def test_what_cannot_be_held_is_refused(make, key):
    with pytest.raises(MindyouError) as refusal:
        make()
    assert refusal.value.phrase.key == f"schedule.{key}"
    assert refusal.value.explain("zh") != refusal.value.explain("en")


def test_exceptions_that_leave_nothing_are_refused():
    schedule = compose.excepting(build.cron("* * * * *", ZONE), [Skip(weekdays=compose.EVERY_DAY)])
    with pytest.raises(MindyouError, match="leave no time"):
        occurrences.first(schedule, NOW)


def test_years_of_downtime_are_caught_up_without_walking_them():
    schedule = compose.excepting(build.every(60, NOW, ZONE), [Skip(from_clock=time(23), to_clock=time(8))])
    caught = occurrences.catch_up(schedule, NOW + timedelta(minutes=1), china("2032-06-01 03:00"))
    assert (caught.occurrence, caught.next) == (china("2032-05-31 22:59"), china("2032-06-01 08:00"))
    assert caught.missed > occurrences.MOST_MISSED_COUNTED


def test_a_holiday_that_is_always_left_out_never_comes():
    with pytest.raises(MindyouError, match="leave no time"):
        occurrences.first(compose.excepting(build.cron("0 9 1 10 *", ZONE), [Skip(holidays=True)]), NOW)


def test_a_month_ahead_of_the_last_days_of_a_month_keeps_its_order():
    schedule = compose.warned(build.cron("0 9,18 29-31 3 *", ZONE), ["1mo"])
    assert shown(occurrences.upcoming(schedule, NOW, 3)) == ["02-28 09:00", "02-28 18:00", "03-29 09:00"]
    assert shown([occurrences.next_after(schedule, china("2027-02-28 10:00"))]) == ["02-28 18:00"]


def test_months_and_days_ahead_are_found_from_just_before():
    schedule = compose.warned(build.at(china("2027-03-02 09:00"), ZONE), ["1mo3d"])
    assert shown(occurrences.upcoming(schedule, china("2027-01-30 08:59"), 1)) == ["01-30 09:00"]
