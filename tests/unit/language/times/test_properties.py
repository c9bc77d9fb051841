"""No text crashes or stalls the parser."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindyou.language.times import combine, find_times, parse_time, patterns
from mindyou.language.times.en.grammar import ENGLISH
from mindyou.language.times.folding import fold
from mindyou.language.times.zh.grammar import CHINESE

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
NOWS = [NOW, datetime(2027, 3, 14, 1, 30, tzinfo=ZoneInfo("America/New_York")), NOW.replace(month=12, day=31, hour=0)]
NUMBERS = {
    "digits": ["0", "1", "2", "3", "5", "09", "12", "15", "24", "30", "31", "60", "2027", "9999", "999999999"],
    "numeral": ["零", "一", "两", "三", "十", "十五", "三十一", "九千"],
    "spelled_digits": ["二八", "二〇二八", "零零零零"],
    "zone_name": ["europe/paris", "asia/nowhere"],
}


def utterance(grammar, name, chance):
    """Text that the rule's own patterns suggest, which reaches far deeper than random characters do."""
    if name in grammar.terms:
        term = grammar.terms[name]
        return chance.choice(NUMBERS.get(name, [""]) if isinstance(term, patterns.Reader) else list(term))
    said = []
    for element in map(grammar.element, chance.choice(grammar.rules[name])[0]):
        if element.expects is None and not (element.optional and chance.random() < 0.6):
            word = chance.choice(element.words) if element.words else utterance(grammar, element.name, chance)
            said.append(word if element.tight or grammar is CHINESE else f" {word}")
    return "".join(said).strip()


def check(text, now):
    found = find_times(text, now=now)
    edges = [edge for start, end, _ in found for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for start, end, _ in found)
    for when in filter(None, [parse_time(text, now=now), *(each.when for each in found)]):
        upcoming = when.upcoming(2)
        assert upcoming[0].date() == when.date
        assert all(note.say("en") and note.say("zh") for note in when.notes)


@pytest.mark.parametrize("grammar", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_any_run_of_time_words_gives_a_time_or_none(grammar):
    chance = random.Random(1)
    for _ in range(700):
        check(" ".join(utterance(grammar, "piece", chance) for _ in range(chance.randint(1, 3))), chance.choice(NOWS))


@settings(max_examples=200)
@given(st.text() | st.text("0123456789:/.-+ 年月日号点分半每周后十一二apmhtz²٣\n\0"))
def test_any_text_gives_a_time_or_none(text):
    assert len(fold(text)) == len(text)
    check(text, NOW)


@pytest.mark.parametrize(
    "text",
    [
        "in 999999999 years",
        "999999999天后",
        "0000-01-01",
        "9999-12-31 23:59 UTC-12",
        "9" * 5000 + "分钟后",
        "999999个工作日后",
    ],
    ids=range(6),
)
def test_a_time_outside_the_calendar_is_none(text):
    assert parse_time(text, now=NOW) is None
    assert combine([text, "3pm"], now=NOW) is None


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "1 ",
        "1,",
        "一",
        "周一、",
        "3点",
        "1分",
        "每",
        "从",
        " ",
        "at ",
        "a day after ",
        "before ",
        "until ",
        "mon, ",
        "1st, ",
    ],
)
def test_work_grows_in_proportion_to_length(unit, monkeypatch):
    attempts = []
    match = patterns.Matcher.match
    monkeypatch.setattr(patterns.Matcher, "match", lambda *arguments: attempts.append(1) or match(*arguments))

    def work(repeats):
        attempts.clear()
        find_times(unit * repeats + " 明天", now=NOW)
        return len(attempts)

    assert work(300) <= 2.5 * work(150)
