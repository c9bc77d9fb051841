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
_JUST_NOW = timedelta(minutes=5)
_YOUR_WORDS = {
    "my": "your", "me": "you", "myself": "yourself", "mine": "yours", "I": "you", "i": "you", "I'm": "you're",
    "i'm": "you're", "I've": "you've", "I'll": "you'll", "I'd": "you'd",
}  # fmt: skip
_TIME_LEFT = {"minute": "speech.minutes_left", "hour": "speech.hours_left", "day": "speech.days_left"}
_AFTER_YOU = {"am": "are", "was": "were"}


class Errand(NamedTuple):
    text: str
    due: datetime | None
    """In the user's zone. None when no time was read."""
    timed: bool
    """Whether `due` has a clock time that the user gave."""
    time_text: str | None
    """The user's own words for the time."""
    event: tuple[datetime, bool] | None = None
    """If it warns of an event: the event's time, and whether that has a clock time."""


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
    errands = sorted(map(_as_of_its_event, errands), key=lambda errand: errand.due is None)
    if len(errands) > _MOST_SPOKEN:
        errands, more = errands[:2], True
    clauses = [
        _clause(errand, before, now, language) for before, errand in zip([None, *errands], errands, strict=False)
    ]
    joined = clauses[0]
    if len(clauses) > 1:
        joined = say(language, "speech.and", first=say(language, "speech.comma").join(clauses[:-1]), last=clauses[-1])
    all_late = all(_is_late(errand, now) for errand in errands)
    key = "speech.late_sentence" if all_late else "speech.sentence"
    sentence = say(
        language, "speech.now_sentence" if all(_is_now(each, now) for each in errands) else key, errands=joined
    )
    sentence = sentence[0].upper() + sentence[1:]
    return say(language, "speech.more", sentence=sentence) if more else sentence


def phrase_countdown(event: datetime, timed: bool, now: datetime, language: Language) -> str:
    """还有3天（1月20号）, or "3 days to go (January 20)"."""
    left, when = _time_left(event, now, language), _event_time(event, timed, now, language)
    return say(language, "speech.countdown", left=left, when=when)


def _as_of_its_event(errand: Errand) -> Errand:
    return errand._replace(due=errand.event[0], timed=errand.event[1]) if errand.event else errand


def _clause(errand: Errand, before: Errand | None, now: datetime, language: Language) -> str:
    """What the errand `before` has said of the time is not said again."""
    text = _addressed_to_user(shorten(one_line(errand.text), _SPOKEN_CHARACTERS).rstrip("。.!！"))
    is_action = _is_action(text)
    if is_action and text[1:2].islower():
        text = text[0].lower() + text[1:]
    if errand.due is None:
        if not errand.time_text and before and before.due is None and not before.time_text and is_action:
            return say(language, "speech.also" if _is_action(before.text) else "speech.undated", text=text)
        if not errand.time_text:
            return say(language, "speech.undated" if is_action else "speech.undated_thing", text=text)
        when = _addressed_to_user(shorten(one_line(errand.time_text), _SPOKEN_CHARACTERS))
        return say(language, "speech.own_words" if is_action else "speech.own_words_thing", text=text, when=when)
    if errand.event and errand.due > now and (errand.timed or errand.due.date() > now.date()):
        left, when = _time_left(errand.due, now, language), _event_time(errand.due, errand.timed, now, language)
        return say(language, "speech.ahead" if is_action else "speech.ahead_thing", text=text, left=left, when=when)
    if _is_now(errand, now):
        key = "speech.also" if before and _is_now(before, now) and _is_action(before.text) else "speech.now"
        return say(language, key if is_action else "speech.now_thing", text=text)
    if (
        before
        and before.due
        and before.due.date() == errand.due.date()
        and is_action
        and not errand.timed
        and not before.event
    ):
        return say(language, "speech.same_day", text=text)
    when = spoken_date(errand.due.date(), now.date(), language)
    if errand.timed:
        when = say(language, "speech.date_and_clock", date=when, clock=_spoken_clock(errand.due, language))
    if _is_late(errand, now):
        return say(language, "speech.late" if is_action else "speech.late_thing", text=text, when=when)
    return say(language, "speech.due" if is_action else "speech.due_thing", text=text, when=when)


def _time_left(event: datetime, now: datetime, language: Language) -> str:
    minutes, days = max(round((event.timestamp() - now.timestamp()) / 60), 1), (event.date() - now.date()).days
    unit, count = ("minute", minutes) if minutes < 120 else ("hour", round(minutes / 60))
    if days > 1 or (days and minutes >= 120):
        unit, count = "day", days
    return say(language, _TIME_LEFT[unit], count=count).split("|")[count != 1]


def _event_time(event: datetime, timed: bool, now: datetime, language: Language) -> str:
    day = say(
        language, "speech.month_day", month=say(language, "speech.months").split()[event.month - 1], day=event.day
    )
    if not timed:
        return day
    clock = _spoken_clock(event, language)
    return clock if event.date() == now.date() else say(language, "speech.date_and_clock", date=day, clock=clock)


def _is_now(errand: Errand, now: datetime) -> bool:
    return errand.due is not None and errand.timed and timedelta() <= now - errand.due <= _JUST_NOW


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
    """The user's "I" and 我 as "you" and 你. A quotation or a title is left as it is."""
    if any(mark in text for mark in '"“「《`'):
        return text
    words = (
        text.replace("我", "你").replace("你们", "我们") if "你" not in text and "自我" not in text else text
    ).split(" ")
    said: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        is_numeral = word == "I" and before.istitle() and len(said) > 1
        said.append(word if is_numeral else (_AFTER_YOU if before in ("I", "i") else _YOUR_WORDS).get(word, word))
    return " ".join(said)


def _spoken_clock(moment: datetime, language: Language) -> str:
    period = say(language, "speech.periods").split()[sum(moment.hour >= start for start in (5, 9, 12, 13, 18))]
    key = {0: "speech.clock_hour", 30: "speech.clock_half"}.get(moment.minute, "speech.clock")
    return say(language, key, period=period, hour=moment.hour % 12 or 12, minute=moment.minute)
