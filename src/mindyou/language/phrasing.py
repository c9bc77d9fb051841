"""Saying what is due the way a person would, ready for the model to pass on."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.language.verbs import opens_with_verb
from mindyou.model.text import language_of, one_line, shorten

_MOST_SPOKEN = 3
_SPOKEN_CHARACTERS = 120
_STILL_ON_TIME = timedelta(hours=1)
_NEAR_DAYS = {
    -2: "speech.two_days_ago",
    -1: "speech.yesterday",
    0: "speech.today",
    1: "speech.tomorrow",
    2: "speech.in_two_days",
}
_YOUR_WORDS = {"my": "your", "me": "you", "myself": "yourself", "mine": "yours"}


class Errand(NamedTuple):
    text: str
    due: datetime | None
    """In the user's zone. None when no time was read."""
    timed: bool
    """Whether `due` has a clock time that the user gave."""
    time_text: str | None
    """The user's own words for the time."""


def spoken_date(day: date, today: date, language: Language, counts_days: bool = True) -> str:
    """今天, 下周一, 再过3天 or 5月27号: words that can follow or open a clause.

    Without `counts_days`, a day later this week is named and not counted, for text that may be read days later.
    """
    days = (day - today).days
    if days in _NEAR_DAYS:
        return say(language, _NEAR_DAYS[days])
    weeks = (days + today.weekday()) // 7
    if days > 0 and weeks == 0 and not counts_days:
        return say(language, "speech.this_weekday", weekday=say(language, "speech.weekdays").split()[day.weekday()])
    if days > 0 and weeks == 0:
        return say(language, "speech.in_days", days=days)
    if weeks == 1:
        # "Next Friday", said on a Monday, is often taken for this week's.
        key = "speech.next_weekday" if days <= 7 else "speech.weekday_next_week"
        return say(language, key, weekday=say(language, "speech.weekdays").split()[day.weekday()])
    month = say(language, "speech.months").split()[day.month - 1]
    key = "speech.date" if day.year == today.year or abs(days) < 90 else "speech.date_with_year"
    return say(language, key, year=day.year, month=month, day=day.day)


def phrase_errands(errands: Sequence[Errand], more: bool, now: datetime, language: Language) -> str:
    """One sentence for the errands, most urgent first, and a second if there are `more`. Of four, two are named."""
    if not errands:
        return ""
    if len(errands) > _MOST_SPOKEN:
        errands, more = errands[:2], True
    days = [errand.due and errand.due.date() for errand in errands]
    clauses = [
        _clause(errand, now, language, day_is_known=place > 0 and days[place] == days[place - 1])
        for place, errand in enumerate(errands)
    ]
    joined = clauses[0]
    if len(clauses) > 1:
        joined = say(language, "speech.and", first=say(language, "speech.comma").join(clauses[:-1]), last=clauses[-1])
    all_late = all(_is_late(errand, now) for errand in errands)
    sentence = say(language, "speech.late_sentence" if all_late else "speech.sentence", errands=joined)
    sentence = sentence[0].upper() + sentence[1:]
    return say(language, "speech.more", sentence=sentence) if more else sentence


def _clause(errand: Errand, now: datetime, language: Language, day_is_known: bool) -> str:
    text = _addressed_to_user(shorten(one_line(errand.text), _SPOKEN_CHARACTERS).rstrip("。.!！"))
    is_action = _is_action(text)
    if is_action and text[1:2].islower():
        text = text[0].lower() + text[1:]
    if errand.due is None:
        if not errand.time_text:
            return say(language, "speech.undated" if is_action else "speech.undated_thing", text=text)
        when = shorten(one_line(errand.time_text), _SPOKEN_CHARACTERS)
        return say(language, "speech.own_words" if is_action else "speech.own_words_thing", text=text, when=when)
    if day_is_known and is_action and not errand.timed:
        return say(language, "speech.same_day", text=text)
    when = spoken_date(errand.due.date(), now.date(), language)
    if errand.timed:
        when = say(language, "speech.date_and_clock", date=when, clock=_spoken_clock(errand.due, language))
    if _is_late(errand, now):
        return say(language, "speech.late" if is_action else "speech.late_thing", text=text, when=when)
    return say(language, "speech.due" if is_action else "speech.due_thing", text=text, when=when)


def _is_late(errand: Errand, now: datetime) -> bool:
    if errand.due is None:
        return False
    return now - errand.due > _STILL_ON_TIME if errand.timed else errand.due.date() < now.date()


def _is_action(text: str) -> bool:
    if language_of(text) == "en":
        return opens_with_verb(text)
    is_statement = text.startswith(("要", "得", "该", "需要", "有", "是", "别", "不要", "记得", "你"))
    return not is_statement and not text.endswith(("生日", "纪念日", "到期", "截止", "了", "的事"))


def _addressed_to_user(text: str) -> str:
    return " ".join(_YOUR_WORDS.get(word, word) for word in text.split(" "))


def _spoken_clock(moment: datetime, language: Language) -> str:
    period = say(language, "speech.periods").split()[sum(moment.hour >= start for start in (5, 9, 12, 13, 18))]
    key = {0: "speech.clock_hour", 30: "speech.clock_half"}.get(moment.minute, "speech.clock")
    return say(language, key, period=period, hour=moment.hour % 12 or 12, minute=moment.minute)
