"""Forms made of digits and signs, which both languages share.

They lean on names that each language supplies, such as `length` and `counted` (what makes a number a quantity).
"""

from mindyou.language.times.parts import (
    ALONE,
    AM,
    DAY,
    DOUBTFUL,
    FOLLOWS,
    HOUR,
    MINUTE,
    NOTHING,
    PM,
    SECOND,
    SURE,
    WEEK,
    Clock,
    Parts,
    Period,
    total,
)
from mindyou.language.times.patterns import DIGITS, Forms, Match, Reader, Table, key_at, table

FORMS = Forms()
_MOST_DIGITS = 9
_CENTURIES = ("19", "20", "21")
_AREAS = ("africa", "america", "asia", "atlantic", "australia", "europe", "indian", "pacific")


def _digits(text: str, at: int) -> list[Match]:
    window = text[at : at + _MOST_DIGITS + 1]
    length = len(window) - len(window.lstrip(DIGITS))
    return [(at + length, window[:length])] if 0 < length <= _MOST_DIGITS else []


def _zone_name(text: str, at: int) -> list[Match]:
    window = text[at : at + 40]
    name = window[: len(window) - len(window.lstrip("abcdefghijklmnopqrstuvwxyz/_"))]
    area, _, place = name.partition("/")
    return [(at + len(name), name.title())] if area in _AREAS and place else []


def _word(text: str, at: int) -> list[Match]:
    word = key_at(text, at)
    return [(at + len(word), word)] if word.isalpha() else []


def _stop(text: str, at: int) -> list[Match]:
    return [] if text[at : at + 1].isalnum() else [(at, True)]


TERMS: dict[str, Table | Reader] = {
    "digits": Reader(_digits, "0"),
    "zone_name": Reader(_zone_name, _AREAS),
    "word": Reader(_word),
    "stop": Reader(_stop),
    "nothing": Reader(lambda _text, at: [(at, True)]),
    "date_sign": {sign: sign for sign in "-/."},
    "sign": {"+": 1, "-": -1},
    "meridiem": table({"am a.m a.m. a._m. a_m": AM, "pm p.m p.m. p._m. p_m": PM}),
    "short_meridiem": {"a": AM, "p": PM},
    "short_unit": table(
        {"s sec secs": SECOND, "m min mins": MINUTE, "h hr hrs": HOUR, "d": DAY, "w wk wks": WEEK},
    ),
}

FORMS.rule("integer", int, "{digits}")
FORMS.rule("decimal", lambda whole, part: float(f"{whole}.{part}"), "{digits} ~. ~{digits}")
FORMS.rule(
    "full_year", lambda digits: int(digits) if len(digits) == 4 and digits[:2] in _CENTURIES else None, "{digits}"
)
FORMS.rule("two_digits", lambda digits: int(digits) if len(digits) == 2 else None, "{digits}")


def year_of(two_digits: int) -> int:
    return two_digits + (2000 if two_digits < 70 else 1900)


def _month_and_day(first: int, second: int, *, day_first: bool = False) -> Parts:
    month, day = (second, first) if first > 12 or (day_first and second <= 12) else (first, second)
    ambiguous = day <= 12 and day != month
    return Parts(months=(month,), days=(day,), guesses=("times.date_order",) if ambiguous else ())


@FORMS.builds("full_date", "{digits} {date_sign} {digits} {date_sign} {digits}")
def _full_date(first: str, sign: str, second: str, other_sign: str, third: str) -> Parts | None:
    if sign != other_sign or len(second) > 2:
        return None
    if len(first) == 4 and len(third) <= 2:
        doubt = SURE if first[:2] in _CENTURIES else ALONE
        return Parts(year=int(first), months=(int(second),), days=(int(third),), doubt=doubt)
    if len(first) > 2 or len(third) not in (2, 4):
        return None
    parts = _month_and_day(int(first), int(second), day_first=sign == ".")
    if len(third) == 4:
        return parts._replace(year=int(third), doubt=SURE if third[:2] in _CENTURIES else ALONE)
    return parts._replace(year=year_of(int(third)), doubt=DOUBTFUL if sign == "/" else ALONE)


@FORMS.builds("full_date", "{digits}")
def _packed_date(digits: str) -> Parts | None:
    if len(digits) != 8 or digits[:2] not in _CENTURIES or not "01" <= digits[4:6] <= "12":
        return None
    return Parts(year=int(digits[:4]), months=(int(digits[4:6]),), days=(int(digits[6:]),), doubt=DOUBTFUL)


@FORMS.builds("short_date", "{integer} ~{date_sign} ~{integer}")
@FORMS.builds("short_date", "{integer} &/ {date_sign} {integer}")
def _short_date(first: int, _sign: str, second: int) -> Parts | None:
    return _month_and_day(first, second) if 1 <= min(first, second) <= 12 and max(first, second) <= 31 else None


@FORMS.builds("digital", "{digits} : {two_digits}", "{digits} : {two_digits} ~: ~{two_digits} ~[fraction]?")
def digital(hour: str, minute: int, second: int = 0) -> Clock | None:
    return Clock(int(hour), minute, second, exact=hour[0] == "0") if len(hour) <= 2 and int(hour) < 30 else None


@FORMS.builds("dotted", "{digits} ~. ~{two_digits}")
def _dotted(hour: str, minute: int) -> Clock | None:
    return digital(hour, minute) if minute < 60 else None


@FORMS.builds("figures", "{digits}")
def _figures(digits: str) -> Clock | None:
    """7, 730 or 1930."""
    hour, minute = (digits, 0) if len(digits) <= 2 else (digits[:-2], int(digits[-2:]))
    return digital(hour, minute) if minute < 60 and int(hour) <= 24 else None


@FORMS.builds("marked", "{digital} {meridiem}", "{digital} ~{short_meridiem}", "{dotted} {meridiem}")
def with_period(clock: Clock, period: Period) -> Clock | None:
    return None if clock.period else clock._replace(period=period)


@FORMS.builds("marked", "{figures} {meridiem}")
def with_meridiem(clock: Clock, period: Period) -> Clock | None:
    return with_period(clock, period) if clock.hour <= 12 else None


@FORMS.builds("utc_offset", "{sign} ~{digital}", "{sign} ~{figures}")
def _utc_offset(sign: int, clock: Clock) -> str | None:
    return f"{'+' if sign > 0 else '-'}{clock.hour:02}:{clock.minute:02}" if clock.hour <= 14 else None


@FORMS.builds("moment", "{full_date} ~t ~{digital} {stamp_zone}?", "{full_date} {digital} ~&z {stamp_zone}")
@FORMS.builds("moment", "&[full_year] {full_date} {digital} {spaced_offset}? ![meridiem] !-|~|到|至|,|、|和")
def _stamp(date: Parts, clock: Clock, zone: str | None) -> Parts:
    return date._replace(clocks=(clock._replace(exact=True),), zone=zone, doubt=SURE)


@FORMS.builds("moment", "{full_date} ~.|: ~{digital}")
def _glued_stamp(date: Parts, clock: Clock) -> Parts:
    return _stamp(date, clock, None)


@FORMS.builds("moment", "{digits} \\|·? {digits} \\|·? {digits} &[stop] !:")
def _spaced_date(first: str, second: str, third: str) -> Parts | None:
    parts = _full_date(first, "/", second, "/", third) if 4 in (len(first), len(third)) else None
    return parts and parts._replace(doubt=ALONE)


FORMS.rule("decimal", lambda part: float(f"0.{part}"), ". ~{digits}")
FORMS.rule("two_lengths", total, "{length} [between_lengths] {length}")
FORMS.alias("span", "{length}", "{two_lengths}")
FORMS.rule("span", total, "{two_lengths} [between_lengths] {length}", "{two_lengths} [between_lengths] {two_lengths}")
FORMS.alias("fraction", ". ~[digits]")
FORMS.rule("stamp_zone", lambda: "UTC", "z")
FORMS.alias("stamp_zone", "{utc_offset}")
# 10:00-12:00 is a range, so an offset to the west needs the form -0500, or the T of a full stamp before it.
FORMS.alias("spaced_offset", "&+ {utc_offset}", "&[packed_offset] {utc_offset}")
FORMS.rule("packed_offset", lambda digits: digits if len(digits) == 4 else None, "- ~{digits}")
FORMS.moment(NOTHING, "{clocks:stamp_clock} {zone:spaced_offset}")
FORMS.rule("stamp_clock", lambda clock: clock._replace(exact=True), "&[with_seconds] {digital}")
FORMS.alias("with_seconds", "[digits] : [digits] :")
FORMS.alias("moment", "{full_date}")
FORMS.moment(NOTHING, "{short_date} &[clock]")
FORMS.moment(Parts(doubt=DOUBTFUL), "&[slashed] {short_date} ![counted]", "{short_date} &[cue]")
FORMS.alias("slashed", "[digits] ~/")
FORMS.moment(Parts(doubt=ALONE), "{short_date} ![day_word]")
FORMS.moment(Parts(doubt=FOLLOWS), "utc|gmt {zone:utc_offset}", "{zone:zone_name}", "( {zone:zone_name} )")
FORMS.moment(Parts(zone="UTC", doubt=FOLLOWS), "utc|gmt|zulu", "( utc|gmt )")
FORMS.rule("moment", lambda sign, span: Parts(offset=span.times(sign), doubt=DOUBTFUL), "{sign} ~{span}")
FORMS.moment(Parts(doubt=ALONE), "{offset:span}")
