"""Which times of day the words can mean, in seconds since midnight. The small hours of a night come after 24:00."""

from datetime import time

from mindyou.catalogue import Phrase, phrase
from mindyou.language.times.parts import MIDNIGHT, Clock, Period

DAY_SECONDS = 86_400
_FIRST_MORNING_HOUR = 6


def readings(clock: Clock, period: Period | None) -> list[int]:
    """The likelier first: with nothing to go by, 1 to 5 are in the afternoon and 6 to 11 in the morning."""
    if clock.hour > 24 or clock.minute > 59 or clock.second > 59:
        return []
    return [hour * 3600 + clock.minute * 60 + clock.second for hour in _hours(clock, period)]


def _hours(clock: Clock, period: Period | None) -> list[int]:
    hour = clock.hour
    if clock.period == period:
        period = None
    if clock.period or period:
        own = clock.period or period
        assert own is not None
        dial = [hour % 12, hour % 12 + 12, hour % 12 + 24] if 1 <= hour <= 12 else [hour, hour + 24]
        if hour in (0, 24) and own.first <= 1:
            return [hour]
        fitting = [hour for hour in dial if own.first <= hour <= own.last][:1]
        if clock.period and period:
            return [later for hour in fitting for later in (hour, hour + 24) if period.first <= later <= period.last][
                :1
            ]
        return fitting
    if clock.exact or not 1 <= hour <= 12:
        return [hour]
    return [hour + 12, hour] if hour < _FIRST_MORNING_HOUR else [hour, hour + 12]


def is_midnight(clock: Clock) -> bool:
    return clock.period == MIDNIGHT


def is_small_hour(seconds: int) -> bool:
    return seconds < _FIRST_MORNING_HOUR * 3600


def as_time(seconds: int) -> time:
    return time(seconds // 3600 % 24, seconds // 60 % 60, seconds % 60)


def as_text(seconds: int) -> str:
    return as_time(seconds).isoformat("minutes")


def half_of_day_note(chosen: int, others: list[int]) -> list[Phrase]:
    return [
        phrase("times.half_of_day", chosen=as_text(chosen), other=as_text(other)) for other in others if other != chosen
    ]


def usual_hour_note(seconds: int) -> Phrase:
    return phrase("times.usual_hour", chosen=as_text(seconds))
