"""The cron spellings that people use, which dsh's dialect refuses."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.schedule.cautions import cautions
from mindyou.schedule.describe import describe
from mindyou.schedule.occurrences import upcoming

ZONE = "Asia/Shanghai"
NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo(ZONE))


@pytest.mark.parametrize(
    ("spelled", "strict"),
    [
        ("*/15 9-17 * * MON-FRI", "*/15 9-17 * * 1-5"),
        (" 0 9 * jan,July sunday ", "0 9 * 1,7 0"),
        ("0 9 * * SAT-SUN", "0 9 * * 6,0"),
        ("0 9 * * FRI-MON", "0 9 * * 5,6,0,1"),
        ("0 9 * * FRI-TUE/2", "0 9 * * 5,0,2"),
        ("0 22-2 * NOV-FEB *", "0 22,23,0-2 * 11,12,1,2 *"),
        ("0/15 * * * *", "*/15 * * * *"),
        ("5/20 9 * * *", "5,25,45 9 * * *"),
        ("0 9 ? * MON", "0 9 * * 1"),
        ("0 9 15 * ?", "0 9 15 * *"),
        ("@daily", "0 0 * * *"),
        ("@HOURLY", "0 * * * *"),
        ("@weekly", "0 0 * * 0"),
        ("@annually", "0 0 1 1 *"),
    ],
)
def test_a_spelling_means_what_its_numbers_do(spelled, strict):
    everyday, plain = build.cron(spelled, ZONE), build.strict_cron(strict, ZONE)
    assert everyday.expression == spelled.strip()
    assert upcoming(everyday, NOW, 200) == upcoming(plain, NOW, 200)
    assert describe(everyday, "en") == describe(plain, "en")
    with pytest.raises(MindyouError):
        build.strict_cron(spelled, ZONE)


@pytest.mark.parametrize(
    ("spelled", "days", "english", "chinese"),
    [
        ("0 9 * * 1#2", "01-11 02-08 03-08", "every month on the 2nd Monday at 09:00", "每月第 2 个周一 09:00"),
        ("0 9 ? * FRIL", "01-29 02-26 03-26", "every month on the last Friday at 09:00", "每月最后一个周五 09:00"),
        ("0 9 * * SUN#1", "02-07 03-07 04-04", "every month on the 1st Sunday at 09:00", "每月第 1 个周日 09:00"),
        ("0 0 L * *", "01-31 02-28 03-31", "every month on the last day at 00:00", "每月最后一天 00:00"),
        (
            "0 9 15,l * *",
            "01-15 01-31 02-15",
            "every month on the 15th and the last day at 09:00",
            "每月 15 日、最后一天 09:00",
        ),
        (
            "0 9 LW * *",
            "01-29 02-26 03-31",
            "every month on the last weekday at 09:00",
            "每月最后一个平日（周一至周五） 09:00",
        ),
    ],
)
def test_last_and_nth_days(spelled, days, english, chinese):
    schedule = build.cron(spelled, ZONE)
    assert " ".join(f"{each.astimezone(NOW.tzinfo):%m-%d}" for each in upcoming(schedule, NOW, 3)) == days
    assert (describe(schedule, "en"), describe(schedule, "zh")) == (english, chinese)
    assert cautions(schedule, NOW) == []


@pytest.mark.parametrize(
    ("spelled", "named"),
    [
        ("@reboot", "@daily"),
        ("0 0 9 ? * MON", "five fields"),
        ("0 9 15W * *", "day field"),
        ("0 9 L-2 * *", "day field"),
        ("0 9 1,LW * *", "day field"),
        ("0 9 * * L", "weekday field"),
        ("0 9 * * 1#6", "weekday field"),
        ("0 9 * * 1#2/2", "weekday field"),
        ("0 9 * * MONTUE", "weekday field"),
        ("0 9 * JAN1 *", "month field"),
        ("0 9 * MON *", "month field"),
        ("? 9 * * *", "minute field"),
        ("60/5 9 * * *", "minute field"),
        ("0/0 9 * * *", "minute field"),
        (None, "five fields"),
    ],
)
def test_anything_else_is_refused_by_its_field(spelled, named):
    with pytest.raises(MindyouError, match=named):
        build.cron(spelled, ZONE)
