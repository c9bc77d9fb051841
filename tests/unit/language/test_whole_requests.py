"""Several times, exceptions, warnings and errands in one request, and what is reported when they cannot be read."""

import json
import runpy
from collections import defaultdict
from datetime import date, datetime, time
from statistics import mean
from zoneinfo import ZoneInfo

import pytest

from mindyou import parse_time, understand
from mindyou.language.detect import split_time
from mindyou.language.times import parse_exceptions
from mindyou.model.schedule import Skip
from tests.support.requirements import reference_data

NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def moments(when, count):
    form = "%m-%d %H:%M" if when.time else "%m-%d"
    return ", ".join(f"{each:{form}}" for each in when.upcoming(count))


def sure(message):
    read = understand(message, now=NOW)
    assert read.unsure == []
    return read.requests


@pytest.mark.parametrize(
    ("message", "action", "times"),
    [
        ("remind me every 3 hours between 9am and 5pm to stand", "stand", "01-04 12:00, 01-04 15:00, 01-05 09:00"),
        ("remind me at 7am on Fridays and 9 on weekends to run", "run", "01-08 07:00, 01-09 09:00, 01-10 09:00"),
        ("remind me at 8am on Tuesday and Thursday at 5pm to run", "run", "01-05 08:00, 01-07 17:00"),
        ("remind me at 11am to stir, and again 30 minutes later", "stir", "01-04 11:00, 01-04 11:30"),
        ("remind me in 1, 3 and 7 days to revise", "revise", "01-05, 01-07, 01-11"),
        ("半小时后、3天后、7天后分别提醒我复习单词", "复习单词", "01-04 10:30, 01-07 05:00, 01-11 05:00"),
        ("每天早中晚提醒我吃药", "吃药", "01-04 12:00, 01-04 19:00, 01-05 08:00"),
        ("两天后和五天后的上午11点都提醒我催款", "催款", "01-06 11:00, 01-09 11:00"),
        ("每天7点提醒我起床，周三改成9点", "起床", "01-05 07:00, 01-06 09:00, 01-07 07:00"),
        ("remind me every day at 9am to stretch, but not on Wednesdays", "stretch", "01-05 09:00, 01-07 09:00"),
        ("remind me every day except holidays at 9am to clock in", "clock in", "01-05 09:00"),
        ("每5小时提醒我喝水，晚上11点到早上8点不要提醒", "喝水", "01-04 15:00, 01-04 20:00, 01-05 11:00"),
        ("每月10号提醒我还贷，遇节假日顺延", "还贷", "01-11, 02-14, 03-10"),
        ("remind me monthly on the 9th to invoice; if it's a weekend, the Friday before", "invoice", "01-08, 02-09"),
        (
            "remind me on the last working day before the 15th of every month to pay",
            "pay",
            "01-14, 02-12, 03-12, 04-14, 05-14, 06-14, 07-14, 08-13",
        ),
        ("每隔7天提醒我浇花", "浇花", "01-11, 01-18"),
        ("1月20号要交瓷砖尾款，提前三天提醒我", "交瓷砖尾款", "01-17"),
        ("3月5号护照到期，提前三天和当天都提醒我", "护照到期", "03-02, 03-05"),
        ("我妈生日是农历三月初八，每年提前三天提醒我买礼物", "买礼物", "04-11, 03-30"),
        ("The exam is Friday at 2pm. Remind me a day and an hour before.", "The exam", "01-07 14:00, 01-08 13:00"),
        ("remind me at 3pm to cancel the meeting on Friday", "cancel the meeting on Friday", "01-04 15:00"),
        ("the cert runs out April 20, remind me 30, 7 and 1 days before", "the cert runs out", "03-21, 04-13, 04-19"),
        ("明天下午2点答辩，提前半小时提醒我，到点再提醒一次", "答辩", "01-05 13:30, 01-05 14:00"),
        ("remind me 15 minutes before my 4pm review", "my 4pm review", "01-04 15:45"),
        (
            "remind me every Friday at 9am to call, but on Jan 15 make it 2pm",
            "call",
            "01-08 09:00, 01-15 14:00, 01-22 09:00",
        ),
        ("每周五10点提醒我发周报，15号那次挪到14号", "发周报", "01-08 10:00, 01-14 10:00, 01-22 10:00"),
        ("每周六提醒我爬山，每月最后一个周六不去", "爬山", "01-09, 01-16, 01-23, 02-06, 02-13, 02-20, 03-06"),
        ("remind me about the grant on Jan 29, 3 days ahead and on the day", "the grant", "01-26, 01-29"),
        ("每周二晚上7点、每周六下午4点提醒我练琴", "练琴", "01-05 19:00, 01-09 16:00"),
        ("remind me at 2pm to take the pill and then every 6 hours", "take the pill", "01-04 14:00, 01-04 20:00"),
        ("每周日9点提醒我画画，17号那次改成下午3点", "画画", "01-10 09:00, 01-17 15:00, 01-24 09:00"),
        ("明天10点提醒我订1月20号的票", "订1月20号的票", "01-05 10:00"),
    ],
)
def test_a_whole_request_is_one_reminder(message, action, times):
    (request,) = sure(message)
    assert (request.action, moments(request.when, times.count(",") + 1)) == (action, times)


def test_public_holidays_are_left_out():
    (request,) = sure("每天9点提醒我打卡，节假日不用")
    days = [each.date() for each in request.when.upcoming(60)]
    assert date(2027, 1, 9) in days
    assert date(2027, 2, 6) not in days


@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("remind me to export the data every 4 weeks when done", 28),
        ("浇完花7天后再提醒我浇花", 7),
        ("周六提醒我洗床单，之后每次洗完隔两周再提醒", 14),
        ("remind me tomorrow to dust, then 2 weeks after each time I do it", 14),
    ],
)
def test_a_repeat_can_count_from_completion(message, days):
    (request,) = sure(message)
    assert (request.when.schedule.kind, request.when.schedule.interval.days) == ("after_done", days)


@pytest.mark.parametrize(
    ("message", "requests"),
    [
        ("remind me at 3pm to call Ann, at 4pm to call Bob, and tomorrow to pay", "call Ann|call Bob|pay"),
        ("I need two reminders. Call the garage at 1pm. Pay the bill on Friday.", "Call the garage|Pay the bill"),
        ("提醒我：\n1. 下午3点开会\n2. 明天10点交报告\n3. 周六买菜", "开会|交报告|买菜"),
        ("Remind me:\n- 2pm today, approve the PR\n- 6pm today, buy litter", "approve the PR|buy litter"),
        ("1小时后叫我收衣服 然后明天11点叫我订房", "收衣服|订房"),
        ("明天得提交3.2节", "提交3.2节"),
        ("3天后需要给物业交材料", "给物业交材料"),
    ],
)
def test_every_errand_is_a_reminder_with_its_own_time(message, requests):
    found = sure(message)
    assert [each.action for each in found] == requests.split("|")
    assert len({each.when for each in found} - {None}) == len(found)


def test_requests_beyond_the_limit_are_reported():
    read = understand("".join(f"{hour}点提醒我做第{hour}件事。" for hour in range(11, 23)), now=NOW)
    assert (len(read.requests), len(read.unread)) == (10, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("提醒我订1月20号去上海的高铁票", "1月20号"),
        ("提醒我买每日坚果", "每日"),
        ("remind me to download the statement from January 2", "January 2"),
    ],
)
def test_an_errands_own_date_stays_in_it_and_gives_no_time(text, words):
    read = understand(text, now=NOW)
    (request,) = read.requests
    assert (request.when, words in request.action, words in read.unsure[0]) == (None, True, True)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("remind me every day at noon to walk unless it rains", "unless it rains"),
        ("remind me when I get home to feed the cat", "when I get home"),
        ("remind me at 9 to stretch. Twice on Sundays would be good", "Sundays"),
        ("每天晚上8点提醒我背单词，周五晚上放假", "周五晚上放假"),
        ("2月30号提醒我交税", "2月30号"),
    ],
)
def test_words_that_are_left_over_are_named(message, words):
    read = understand(message, now=NOW)
    assert read.requests
    assert words in " ".join(read.unsure)


def test_a_second_errand_in_one_known_reminder_is_named():
    request = split_time("call Ann at 3pm tomorrow and Bob at 5pm", now=NOW)
    assert request.unsure
    assert "Bob" in request.action


def test_time_words_alone_can_hold_the_same():
    when = parse_time("weekdays at 7 and weekends at 9, except Jan 8", now=NOW)
    assert moments(when, 4) == "01-05 07:00, 01-06 07:00, 01-07 07:00, 01-09 09:00"


@pytest.mark.parametrize(
    ("words", "skips"),
    [
        ("weekends", [Skip(weekdays=(6, 7))]),
        ("周末和节假日", [Skip(holidays=True), Skip(weekdays=(6, 7))]),
        ("this Friday", [Skip(first_day=date(2027, 1, 8), last_day=date(2027, 1, 8))]),
        ("except Jan 30 to Feb 2", [Skip(first_day=date(2027, 1, 30), last_day=date(2027, 2, 2))]),
        ("下周", [Skip(first_day=date(2027, 1, 11), last_day=date(2027, 1, 17))]),
        ("August", [Skip(in_months=(8,))]),
        ("晚上11点到早上8点", [Skip(from_clock=time(23), to_clock=time(8))]),
        ("2027-01-20", [Skip(first_day=date(2027, 1, 20), last_day=date(2027, 1, 20))]),
        *(
            (words, None)
            for words in ("", "when it rains", "every other Friday", "2月30号", "7", "weekends and school breaks")
        ),
    ],
)
def test_exception_words_are_read_alone(words, skips):
    assert parse_exceptions(words, now=NOW) == skips


@pytest.mark.parametrize("language", ["zh", "en"])
def test_whole_requests_meet_their_targets(language):
    judge = runpy.run_path(reference_data("language/score_requests.py"))["judge"]
    hits = defaultdict(list)
    for row in map(json.loads, reference_data("language/requests/rows.jsonl").read_text("utf-8").splitlines()):
        for figure, hit, _ in judge(row) if row["lang"] == language else ():
            hits[figure].append(hit)
    assert mean(hits["silently wrong"]) <= 0.01
    assert min(mean(hits["right"]), mean(hits["right, cued"])) >= 0.9
    assert mean(hits["false capture"]) <= 0.02
    assert mean(hits["needless check"]) <= 0.08
