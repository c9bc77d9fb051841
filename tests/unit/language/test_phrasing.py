from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.phrasing import Errand, phrase_errands, spoken_date

NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def today(text):
    return Errand(text, NOW.replace(hour=5), False, None)


@pytest.mark.parametrize(
    ("day", "chinese", "english"),
    [
        (date(2027, 1, 3), "昨天", "yesterday"),
        (date(2027, 1, 4), "今天", "today"),
        (date(2027, 1, 5), "明天", "tomorrow"),
        (date(2027, 1, 7), "再过3天", "in 3 days"),
        (date(2027, 1, 11), "下周一", "next Monday"),
        (date(2027, 1, 15), "下周五", "on Friday next week"),
        (date(2027, 5, 27), "5月27号", "on May 27"),
        (date(2028, 5, 27), "2028年5月27号", "on May 27, 2028"),
    ],
)
def test_dates_are_spoken(day, chinese, english):
    assert (spoken_date(day, NOW.date(), "zh"), spoken_date(day, NOW.date(), "en")) == (chinese, english)


@pytest.mark.parametrize(
    ("errand", "language", "sentence"),
    [
        (today("给李总打电话"), "zh", "今天要给李总打电话，别忘了。"),
        (Errand("开会", NOW.replace(hour=15, minute=30), True, None), "zh", "今天下午3点半要开会，别忘了。"),
        (Errand("交报告", NOW - timedelta(days=1), False, None), "zh", "昨天本来要交报告，办好了吗？"),
        (Errand("体检", None, False, "下周找个时间"), "zh", "你说下周找个时间体检，别忘了。"),
        (Errand("Take my pills", NOW, True, None), "en", "It's time to take your pills."),
        (Errand("给我妈打电话", NOW, True, None), "zh", "该给你妈打电话了。"),
        (
            Errand("drop the flag before I commit", None, False, None),
            "en",
            "Don't forget, you wanted to drop the flag before you commit.",
        ),
        (today("交尾款")._replace(event=(NOW.replace(day=7), False)), "zh", "要交尾款，还有3天（1月7号），别忘了。"),
        (
            Errand("The standup", NOW, True, None, (NOW.replace(minute=10), True)),
            "en",
            "Don't forget, “The standup” is in 10 minutes (10:10 am).",
        ),
        (today("Mum's birthday"), "en", "Don't forget, there's “Mum's birthday” today."),
        (
            Errand("pay rent", NOW - timedelta(days=1), False, None),
            "en",
            "You meant to pay rent yesterday; did you get to that?",
        ),
        (Errand("buy {milk}", None, False, None), "en", "Don't forget, you wanted to buy {milk}."),
    ],
)
def test_one_errand_is_one_sentence(errand, language, sentence):
    assert phrase_errands([errand], False, NOW, language) == sentence


def test_three_errands_share_a_sentence():
    errands = [today("买菜"), today("取快递"), today("交报告")]
    assert phrase_errands(errands, False, NOW, "zh") == "今天要买菜，取快递，还有交报告，别忘了。"


def test_todays_errands_come_first_and_the_undated_share_one_opening():
    errands = [Errand("理发", None, False, None), Errand("买菜", None, False, None), today("交报告")]
    assert phrase_errands(errands, False, NOW, "zh") == "今天要交报告，你之前说要理发，还有买菜，别忘了。"


def test_of_four_errands_two_are_named():
    errands = [today("买菜"), today("取快递"), today("交报告"), today("理发")]
    sentence = phrase_errands(errands, False, NOW, "zh")
    assert sentence == phrase_errands(errands[:2], True, NOW, "zh")
    assert sentence.endswith("取快递，别忘了。还有其他几件事，慢慢来。")
