"""How ambiguous words are read, what is said about it, and what schedule comes out."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.times import parse_time
from mindyou.model.errors import MindyouError
from mindyou.schedule import occurrences

SHANGHAI, NEW_YORK = ZoneInfo("Asia/Shanghai"), ZoneInfo("America/New_York")
MONDAY = datetime(2027, 1, 4, 10, tzinfo=SHANGHAI)


def read(text, now=MONDAY, **options):
    return parse_time(text, now=now, **options)


def walls(when, count=3):
    return [instant.strftime("%m-%d %H:%M") for instant in when.upcoming(count)]


def note_keys(when):
    return [note.key for note in when.notes]


def test_offset_is_a_delay_from_now():
    when = read("in 3 minutes")
    assert (when.time, when.schedule.kind, when.schedule.seconds, when.notes) == (time(10, 3), "after", 180, ())


def test_now_without_a_zone_is_refused():
    with pytest.raises(MindyouError) as refusal:
        read("tomorrow", now=datetime(2027, 1, 4, 10))
    assert refusal.value.code == "invalid_time_zone"


def test_now_may_have_a_fixed_offset():
    now = datetime(2027, 1, 4, 23, tzinfo=timezone(timedelta(hours=-5)))
    assert read("tomorrow 9am", now).upcoming(1) == [datetime(2027, 1, 5, 14, tzinfo=UTC)]


@pytest.mark.parametrize("text", ["2024-01-04", "昨天", "今天早上8点", "January 4 at 9am"])
def test_past_time_is_read_as_said_and_left_for_the_schedule_to_refuse(text):
    with pytest.raises(MindyouError) as refusal:
        occurrences.first(read(text).schedule, MONDAY)
    assert refusal.value.code == "not_future"


def test_date_alone_is_due_from_the_start_of_its_day():
    when = read("明天", day_starts=time(7))
    assert (when.date, when.time, when.schedule.all_day, walls(when)) == (date(2027, 1, 5), None, True, ["01-05 07:00"])


def test_tomorrow_after_midnight_is_the_next_calendar_day_and_names_the_other():
    when = read("明天早上8点", MONDAY.replace(hour=0, minute=30))
    assert walls(when) == ["01-05 08:00"]
    assert "2027-01-04" in when.notes[0].say("zh")


def test_tonight_after_midnight_is_the_night_under_way():
    assert walls(read("今晚1点", MONDAY.replace(hour=0, minute=30))) == ["01-04 01:00"]


def test_tonight_said_after_its_usual_hour_is_still_ahead():
    assert walls(read("tonight", MONDAY.replace(hour=21, minute=10))) == ["01-04 22:00"]


def test_bare_hour_is_not_read_as_the_small_hours():
    assert walls(read("3点", MONDAY.replace(hour=16))) == ["01-05 15:00"]


@pytest.mark.parametrize(
    ("text", "first", "note"),
    [
        ("at 9", "01-04 21:00", "half_of_day"),
        ("明天9点", "01-05 09:00", "half_of_day"),
        ("tomorrow at 3", "01-05 15:00", "half_of_day"),
        ("明天下午", "01-05 15:00", "usual_hour"),
        ("明天下班后", "01-05 05:00", "no_hour"),
        ("Friday at midnight", "01-08 00:00", "midnight"),
        ("周一", "01-11 05:00", "same_weekday"),
        ("next Friday", "01-15 05:00", "next_weekday"),
        ("下周", "01-11 05:00", "stretch"),
        ("3pm to 5pm", "01-04 15:00", "range"),
        ("周五之前", "01-08 05:00", "deadline"),
        ("3/4", "03-04 05:00", "date_order"),
        ("in 10", "01-04 10:10", "minutes"),
        ("15h", "01-04 15:00", "hour_or_length"),
        ("八月十五", "09-15 05:00", "mid_autumn"),
        ("every month at 9am", "02-04 09:00", "same_day"),
        ("biweekly on Friday at 9am", "01-08 09:00", "every_second"),
        ("每隔一天早上8点", "01-05 08:00", "gap"),
        ("下午每小时", "01-04 14:00", "usual_hours"),
        ("每月第一个工作日早上9点", "02-01 09:00", "plain_weekdays"),
    ],
)
def test_guess_is_named(text, first, note):
    when = read(text)
    assert (walls(when, 1), note_keys(when)) == ([first], [f"times.{note}"])


@pytest.mark.parametrize("text", ["明天下午3点", "Friday 15:00", "March 3rd", "每周一早上9点", "25/3"])
def test_plain_words_need_no_note(text):
    assert read(text).notes == ()


def test_one_shot_in_a_gap_is_none_unless_shifted():
    now = datetime(2027, 3, 13, 12, tzinfo=NEW_YORK)
    assert read("tomorrow at 2:30am", now) is None
    assert read("tomorrow at 2:30am", now, on_gap="shift").time == time(3)


def test_repeat_in_a_gap_is_skipped_unless_shifted():
    now = datetime(2027, 3, 13, 12, tzinfo=NEW_YORK)
    assert walls(read("every day at 2:30am", now), 1) == ["03-15 02:30"]
    assert walls(read("every day at 2:30am", now, on_gap="shift"), 1) == ["03-14 03:00"]


def test_hours_are_elapsed_time_across_a_clock_change():
    assert walls(read("in 24 hours", datetime(2027, 3, 13, 12, tzinfo=NEW_YORK))) == ["03-14 13:00"]


def test_named_zone_stays_on_a_repeat():
    when = read("every day at 9am New York time")
    assert (when.schedule.zone, when.time) == ("America/New_York", time(22))


def test_named_zone_holds_inside_a_bound():
    assert walls(read("every hour starting tomorrow at 9am UTC"), 1) == ["01-05 17:00"]


def test_small_hours_in_a_named_zone_are_not_the_speakers():
    assert read("tomorrow at 4pm London time").notes == ()


def test_chinese_working_days_follow_the_official_calendar():
    now = datetime(2026, 9, 30, 10, tzinfo=SHANGHAI)
    assert walls(read("每个工作日9点", now), 4) == ["10-08 09:00", "10-09 09:00", "10-10 09:00", "10-12 09:00"]
    assert read("下一个工作日", now).date == date(2026, 10, 8)
    assert read("next business day", now).date == date(2026, 10, 1)


def test_yearly_lunar_date_moves_through_the_calendar():
    assert [day.date() for day in read("每年农历八月十五").upcoming(2)] == [date(2027, 9, 15), date(2028, 10, 3)]


def test_month_end_follows_each_month():
    now = datetime(2027, 1, 31, 10, tzinfo=SHANGHAI)
    assert walls(read("每月最后一天早上9点", now), 2) == ["02-28 09:00", "03-31 09:00"]
    assert read("in a month", now).date == date(2027, 2, 28)


def test_window_holds_both_its_ends_and_nothing_after():
    when = read("工作日朝九晚五每十五分钟", MONDAY.replace(hour=16, minute=40))
    assert walls(when) == ["01-04 16:45", "01-04 17:00", "01-05 09:00"]


@pytest.mark.parametrize(
    ("text", "kind", "expression"),
    [
        ("每十分钟", "every", None),
        ("every day at 9am", "daily", None),
        ("weekdays at 9am", "weekly", None),
        ("每月5号和20号上午10点", "cron", "0 10 5,20 * *"),
        ("every 3 hours on weekdays", "cron", "0 */3 * * 1-5"),
        ("every other Friday at 3pm", "rrule", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR;BYHOUR=15;BYMINUTE=0"),
        ("每年春节", "lunar", None),
    ],
)
def test_repeat_takes_the_plainest_kind(text, kind, expression):
    schedule = read(text).schedule
    assert (schedule.kind, schedule.expression) == (kind, expression)


@pytest.mark.parametrize(
    "text",
    [
        *("", "9", "hello", "2026-13-45", "上午15点", "8pm in the morning", "tomorrow in 2 hours", "明天后天"),
        *("Friday or Saturday", "not tomorrow", "3pm Mars time", "tomorrow at 45:00", "every blue moon at 9pm"),
        *("每天三次", "每30秒", "每年清明", "提前二十分钟", "every day at 9am except when it rains", "每年2月30号"),
        "下周找个时间",
    ],
)
def test_unreadable_words_give_no_time(text):
    assert read(text) is None
