"""Requests composed from known errands, times and exceptions are never both sure and wrong.

The right times come from a scan of the calendar, which shares no code with the grammar or the schedules.
"""

import random
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou import understand
from mindyou.language.cues import may_hold_request

ZONE = ZoneInfo("Asia/Shanghai")
NOW = datetime(2027, 1, 6, 10, tzinfo=ZONE)
COMPARED = 12
REQUESTS = 600


def at(*clocks, on=lambda day: True):
    return lambda day: [time.fromisoformat(clock) for clock in clocks if on(day)]


def both(*rules):
    return lambda day: [clock for rule in rules for clock in rule(day)]


def weekdays(*numbers):
    return lambda day: day.isoweekday() in numbers


def january(*numbers):
    return lambda day: day in [date(2027, 1, number) for number in numbers]


def never_known(_):
    """Stands for what no schedule can hold. It differs from every reading, so only an unsure one passes."""
    return


def hours(first, last):
    return lambda moment: first <= moment.hour < last


def days(test):
    return lambda moment: test(moment.date())


# (English, Chinese, the clock times on a given day)
SERIES = [
    ("every day at 9am", "每天早上9点", at("09:00")),
    ("daily at 8:30pm", "每晚8点半", at("20:30")),
    ("every weekday at 6pm", "周一到周五下午6点", at("18:00", on=weekdays(1, 2, 3, 4, 5))),
    ("every Monday and Friday at 3pm", "每周一和周五下午3点", at("15:00", on=weekdays(1, 5))),
    ("every day at 8am, 1pm and 7pm", "每天早上8点、下午1点和晚上7点", at("08:00", "13:00", "19:00")),
    ("every 2 hours from 9am to 5pm", "每天上午9点到下午5点每两小时", at("09:00", "11:00", "13:00", "15:00", "17:00")),
    (
        "at 7am on weekdays and 9am on weekends",
        "每周一到周五早上7点、周末早上9点",
        both(at("07:00", on=weekdays(1, 2, 3, 4, 5)), at("09:00", on=weekdays(6, 7))),
    ),
    (
        "every Tuesday at 6pm and Saturday at 10am",
        "每周二下午6点和周六上午10点",
        both(at("18:00", on=weekdays(2)), at("10:00", on=weekdays(6))),
    ),
]
SINGLES = [
    ("tomorrow at 3pm", "明天下午3点", at("15:00", on=january(7))),
    ("in 20 minutes", "20分钟后", at("10:20", on=january(6))),
    ("on Jan 9, 13 and 17 at 3pm", "1月9日、13日、17日下午3点", at("15:00", on=january(9, 13, 17))),
    (
        "tonight at 9 and tomorrow at 7am",
        "今晚9点和明早7点",
        both(at("21:00", on=january(6)), at("07:00", on=january(7))),
    ),
    ("in 1, 2 and 4 hours", "1小时后、2小时后和4小时后", at("11:00", "12:00", "14:00", on=january(6))),
]
# (English, Chinese, whether an occurrence is left out)
EXCEPTIONS = [
    ("but not on weekends", "周末不用", days(weekdays(6, 7))),
    ("except Fridays", "周五除外", days(weekdays(5))),
    ("skip Mondays and Tuesdays", "周一周二跳过", days(weekdays(1, 2))),
    ("not this Friday though", "这周五不用提醒", days(january(8))),
    ("except Jan 11 to Jan 13", "1月11日到13日不要提醒我", days(january(11, 12, 13))),
    ("I'm away next week so skip those", "下周出差，那几天别提醒", days(january(*range(11, 18)))),
    ("but not between 12 and 2pm", "中午12点到下午2点不要", hours(12, 14)),
    ("until Jan 12", "到1月12日为止", days(lambda day: day > date(2027, 1, 12))),
    ("starting Jan 12", "从1月12日开始", days(lambda day: day < date(2027, 1, 12))),
    ("unless it rains", "下雨就算了", never_known),
    ("except when I'm travelling", "出差的时候不用", never_known),
    ("only in odd weeks", "只在单周", never_known),
    ("but not during school breaks", "寒暑假除外", never_known),
    ("if the shop is open", "如果店开门的话", never_known),
    ("as long as I'm on call", "轮到我值班才提醒", never_known),
]
ERRANDS = [
    ("water the plants", "浇花"),
    ("call the bank about the card", "给银行打电话"),
    ("check the error log", "看一下错误日志"),
    ("buy a daily planner", "买每日坚果"),
    ("chase the March 12 invoice", "催3月12日的发票"),
    ("ask when the shop opens", "问店里几点开门"),
    ("skip rope", "跳绳"),
]
FRAMES = {
    "en": (
        "remind me {when} to {errand}{rest}",
        "{when}, remind me to {errand}{rest}",
        "Remind me to {errand} {when}{rest}.",
        "Looks good. Can you ping me {when} to {errand}{rest}? Thanks!",
    ),
    "zh": (
        "{when}提醒我{errand}{rest}",
        "提醒我{when}{errand}{rest}。",
        "这版可以了。麻烦{when}提醒我{errand}{rest}，谢谢",
        "提醒我{errand}，{when}{rest}",
    ),
}
JOINTS = {"en": (", ", ". ", " - "), "zh": ("，", "。", "；")}


def expected(clocks_on, is_left_out):
    if is_left_out is never_known:
        return None
    calendar = (NOW.date() + timedelta(ahead) for ahead in range(120))
    moments = sorted(datetime.combine(day, clock, ZONE) for day in calendar for clock in clocks_on(day))
    return [moment for moment in moments if moment > NOW and not is_left_out(moment)][:COMPARED]


def composed(chance, language):
    side = language == "zh"
    when = chance.choice(SERIES + SINGLES)
    exception = chance.choice(EXCEPTIONS) if when in SERIES and chance.random() < 0.8 else None
    errand = chance.choice(ERRANDS)[side]
    rest = chance.choice(JOINTS[language]) + exception[side] if exception else ""
    message = chance.choice(FRAMES[language]).format(when=when[side], errand=errand, rest=rest)
    return message, errand, expected(when[2], exception[2] if exception else lambda _: False)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_composed_request_is_both_sure_and_wrong(language):
    chance = random.Random(2027)
    silently_wrong, readable, right = [], 0, 0
    for message, errand, times in (composed(chance, language) for _ in range(REQUESTS)):
        read = understand(message, now=NOW)
        got = [(each.action, each.when and each.when.upcoming(COMPARED)) for each in read.requests]
        is_right = times is not None and got == [(errand, times)]
        silently_wrong += [] if is_right or read.unsure else [message]
        readable, right = readable + bool(times), right + is_right
        assert may_hold_request(message)
    assert silently_wrong == []
    # Doubting everything would pass as well, and be of no use.
    assert right >= 0.9 * readable
