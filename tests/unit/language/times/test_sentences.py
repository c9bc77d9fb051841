"""Times inside sentences."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.times import combine, find_times, parse_time

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def words_in(text):
    return [text[start:end] for start, end, _ in find_times(text, now=NOW)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("İİ Remind me ON Friday at 3 PM to call", ["ON Friday at 3 PM"]),
        ("請在明天下午３點提醒我開會", ["在明天下午３點"]),
        ("下午3点开会，提前20分钟提醒我", ["下午3点", "提前20分钟"]),
        ("提醒我看一下周五的会", ["周五"]),
        ("3点一起吃饭", ["3点"]),
        ("明天3号会议室开会", ["明天"]),
        ("明天早一点叫我", ["明天"]),
        ("一点提醒我吃饭", ["一点"]),
        ("1/15提醒我交租", ["1/15"]),
        ("提醒我 tomorrow 交 report", ["tomorrow"]),
        ("remind me to merge PR 5 tomorrow", ["tomorrow"]),
        ("remind me on sat to call", ["on sat"]),
        ("remind me at 9 to take 2 pills", ["at 9"]),
        ("tomorrow may be fine", ["tomorrow"]),
        ("remind me daily to stretch", ["daily"]),
    ],
)
def test_span_covers_the_time_words_of_the_original(text, expected):
    assert words_in(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("支持4/5G吗", "看3.2节", "快一点", "有一点问题", "这十分重要", "第3点改一下", "以下三点建议", "坐3号线"),
        *("看一下周报", "提醒小雪开会", "买圣诞节礼物", "跑步30分钟", "写工作日报", "早上好", "比例是 16:9"),
        *("it may work", "he sat down", "use v1.2", "localhost:8080", "ports 80:80", "4/5 of users", "look at 5 files"),
        *("the daily report", "on the 3rd floor", "buy Christmas cards", "app-2024-01-01.log", "it took 10 minutes"),
    ],
)
def test_lookalike_is_not_a_time(text):
    assert words_in(text) == []


@pytest.mark.parametrize("words", ["2月30号", "25点", "过几天", "in a few days", "on February 30"])
def test_impossible_or_vague_time_is_found_without_a_reading(words):
    assert find_times(f"{words}, ok", now=NOW) == [(0, len(words), None)]


@pytest.mark.parametrize(
    ("pieces", "first"),
    [
        (["明天", "下午三点"], "01-07 15:00"),
        (["3点", "提前二十分钟"], "01-06 14:40"),
        (["every Monday", "at 9"], "01-11 09:00"),
        (["on Friday", "the day before"], "01-07 05:00"),
    ],
)
def test_pieces_combine_into_one_time(pieces, first):
    assert combine(pieces, now=NOW).upcoming(1)[0].strftime("%m-%d %H:%M") == first


@pytest.mark.parametrize(
    "pieces", [[], ["明天", "后天"], ["at 3pm", "in 10 minutes"], ["tomorrow", "Monday"], ["tomorrow", "whenever"]]
)
def test_pieces_that_conflict_give_no_time(pieces):
    assert combine(pieces, now=NOW) is None


def test_harmless_words_may_surround_a_phrase():
    assert parse_time("帮我记一下，明天下午4点交周报。", now=NOW).time == time(16)
