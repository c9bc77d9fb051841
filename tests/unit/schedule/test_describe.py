from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou.schedule import build
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import duration, local_time, relative

ZONE = "Asia/Shanghai"
NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo(ZONE))
DAILY = build.daily(time(9), ZONE)


def cron(expression):
    return build.cron(expression, ZONE)


def rrule(text):
    return build.rrule(text, NOW, ZONE)


@pytest.mark.parametrize(
    ("schedule", "english", "chinese"),
    [
        (build.after(180, NOW, ZONE), "once, Mon 2027-01-04 10:03", "仅一次，2027-01-04 周一 10:03"),
        (build.on_day(date(2027, 1, 5), ZONE, time(5)), "once, Tue 2027-01-05", "仅一次，2027-01-05 周二"),
        (build.every(5400, NOW, ZONE), "every 90 minutes", "每 90 分钟"),
        (build.every(86400, NOW, ZONE), "every 24 hours", "每 24 小时"),
        (build.every(61, NOW, ZONE), "every 61 seconds", "每 61 秒"),
        (DAILY, "every day at 09:00", "每天 09:00"),
        (
            rrule("FREQ=DAILY;BYHOUR=8,21;BYMINUTE=0,30;BYSETPOS=2,-2"),
            "every day at 08:30 and 21:00",
            "每天 08:30、21:00",
        ),
        (DAILY._replace(all_day=True), "every day", "每天"),
        (DAILY._replace(workdays=True), "every Chinese working day at 09:00", "每个工作日 09:00"),
        (
            build.limited(DAILY, NOW, count=2),
            "every day at 09:00, 2 times, until Wed 2027-01-06 09:00",
            "每天 09:00，共 2 次，到 2027-01-06 周三 09:00 为止",
        ),
        (
            build.weekly(time(9), [1, 5], ZONE)._replace(workdays=True),
            "every Monday and Friday at 09:00, only on Chinese working days",
            "每周一、周五 09:00，仅限工作日",
        ),
        (build.lunar(8, 15, time(9), ZONE), "every year on day 15 of lunar month 8 at 09:00", "每年农历八月十五 09:00"),
        (build.lunar(None, -1, time(9), ZONE), "every lunar month on the last day at 09:00", "农历每月最后一天 09:00"),
        (cron("* * * * *"), "every minute", "每分钟"),
        (cron("30 * * * *"), "every hour at minute 30", "每小时的 30 分"),
        (
            cron("*/15 9-17 * * 1-5"),
            "every Monday to Friday, every 15 minutes from 09:00 to 17:45",
            "每周一至周五，09:00 至 17:45 每 15 分钟",
        ),
        (cron("*/25 * * * *"), "every hour at minute 0, 25 and 50", "每小时的 0、25、50 分"),
        (
            cron("0 9,17 11,22 * *"),
            "every month on the 11th and the 22nd at 09:00 and 17:00",
            "每月 11 日、22 日 09:00、17:00",
        ),
        (cron("0 9 13 * 5"), "every month on the 13th and every Friday at 09:00", "每月 13 日以及每周五 09:00"),
        (
            cron("0 9 */20 * 0"),
            "every month on the 1st and the 21st at 09:00, only on Sunday",
            "每月 1 日、21 日 09:00，仅限周日",
        ),
        (cron("0 9 1-31 6-8 5"), "every day at 09:00, only in June to August", "每天 09:00，仅限 6 月至 8 月"),
        (rrule("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU"), "every 2 weeks on Tuesday at 10:00", "每 2 周的周二 10:00"),
        (rrule("FREQ=MONTHLY;BYMONTHDAY=-1"), "every month on the last day at 10:00", "每月最后一天 10:00"),
        (rrule("FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2"), "every month on the 2nd Tuesday at 10:00", "每月第 2 个周二 10:00"),
        (
            rrule("FREQ=MONTHLY;INTERVAL=2;BYDAY=TU"),
            "every 2 months on each Tuesday at 10:00",
            "每 2 个月的每个周二 10:00",
        ),
        (
            rrule("FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1"),
            "every month on the 28th to the 30th at 10:00, only the last of these every month",
            "每月 28 日至 30 日 10:00，每月只取其中最后一次",
        ),
        (
            rrule("FREQ=YEARLY;BYMONTH=11;BYDAY=4TH"),
            "every year on the 4th Thursday of November at 10:00",
            "每年 11 月第 4 个周四 10:00",
        ),
        (
            rrule("FREQ=MINUTELY;INTERVAL=7;BYHOUR=9,10,11"),
            "every 7 minutes, only in hour 9 to 11",
            "每 7 分钟，仅限 9 至 11 点",
        ),
        (
            rrule("DTSTART:20270301T090000\nFREQ=YEARLY"),
            "every year on the 1st of March at 09:00, starting Mon 2027-03-01 09:00",
            "每年 3 月 1 日 09:00，从 2027-03-01 周一 09:00 起",
        ),
        (rrule("FREQ=DAILY;COUNT=1"), "once, Tue 2027-01-05 10:00", "仅一次，2027-01-05 周二 10:00"),
    ],
)
def test_schedules_are_described_in_plain_words(schedule, english, chinese):
    assert (describe(schedule, "en"), describe(schedule, "zh")) == (english, chinese)


def test_local_time_shows_seconds_only_when_there_are_some():
    assert local_time(NOW, "UTC", "en") == "Mon 2027-01-04 02:00"
    assert local_time(NOW.replace(second=5), ZONE, "zh") == "2027-01-04 周一 10:00:05"
    assert local_time(NOW, ZONE, "zh", all_day=True) == "2027-01-04 周一"


def test_the_last_instant_of_the_calendar_can_be_shown_in_any_zone():
    assert local_time(datetime(9999, 12, 31, 23, tzinfo=UTC), ZONE, "en").startswith("Fri 9999-12-31")


@pytest.mark.parametrize(
    ("seconds", "english", "chinese"),
    [
        (0.2, "now", "现在"),
        (-45, "45 s ago", "45 秒前"),
        (179.9, "in 3 min", "3 分钟后"),
        (5400, "in 1 h 30 min", "1 小时 30 分钟后"),
        (10799, "in 3 h", "3 小时后"),
        (90000, "in 1 day 1 h", "1 天 1 小时后"),
        (-180000, "2 days ago", "2 天前"),
    ],
)
def test_relative_times_are_rounded(seconds, english, chinese):
    then = NOW + timedelta(seconds=seconds)
    assert (relative(then, NOW, "en"), relative(then, NOW, "zh")) == (english, chinese)


def test_relative_time_is_elapsed_time_across_a_clock_change():
    now = datetime(2027, 3, 14, 1, tzinfo=ZoneInfo("America/New_York"))
    assert relative(now.replace(hour=4), now, "en") == "in 2 h"


def test_durations_are_exact():
    assert [duration(seconds, "en") for seconds in (0, 3661, 172800)] == ["0 s", "1 h 1 min 1 s", "2 days"]
