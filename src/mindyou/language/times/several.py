"""Time words that one rule cannot hold: several times, warnings ahead of an event, and qualifiers.

The expressions are gathered into groups, each of which names one time or rule. What a group leaves unsaid it takes
from its neighbours: in 两天后和五天后的上午11点 the hour is for both.
"""

from collections.abc import Iterator, Sequence
from datetime import time
from functools import lru_cache
from typing import Literal, NamedTuple

from mindyou.catalogue import Phrase
from mindyou.language.cues import holds
from mindyou.language.times import days, hours
from mindyou.language.times.folding import fold
from mindyou.language.times.parts import DAY, MONDAY_TO_FRIDAY, NOTHING, WEEKEND, Parts, Span, merge
from mindyou.language.times.resolve import implies_a_repeat, resolve
from mindyou.language.times.scan import Scanner, may_qualify
from mindyou.language.times.when import Setting, When
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Length, Schedule
from mindyou.schedule import build, compose, occurrences

_Joint = Literal["none", "comma", "and", "but"]
"""What stands before an expression. After a comma it may add to the last or rival it; after "and" it is another."""

_ANDS = (
    "and",
    "&",
    "+",
    "/",
    "plus",
    "then",
    "again",
    "also",
    "as",
    "well",
    "、",
    "和",
    "跟",
    "与",
    "及",
    "以及",
    "还有",
    "再",
)
_IDLE = (
    "but", "only", "inclusive", "both", "times", "each", "time", "at", "on", "the", "的话", "是", "都", "各", "分别",
    "只", "仅", "在", "的", "改成", "改为", "这两天", "这三天", "一次",
)  # fmt: skip
_DAY_FIELDS = (*days.DAY_FIELDS, "nearest", "hop", "leap")
_CYCLE_FIELDS = ("repeats", "cycle", "quarters")
_CLOCK_FIELDS = ("clocks", "period")
_THE_EVENT = Parts(shift=Span())
_SHARED_FIELDS = ("starting", "until", "lasting", "zone")


class _Piece(NamedTuple):
    joint: _Joint
    parts: Parts
    words: str


def read_several(texts: Sequence[str], setting: Setting) -> When | None:
    """None if any word that could change the time is not understood."""
    pieces: list[_Piece] = []
    qualifiers: list[tuple[str, str]] = []
    for text in map(fold, texts):
        rest = _without_qualifiers(text, qualifiers)
        if (found := _pieces(rest)) is None:
            return None
        pieces += found
    grouped = _grouped(pieces)
    if not grouped or not grouped[0]:
        return None
    try:
        return _composed(*grouped, qualifiers, setting)
    except (MindyouError, OverflowError, ValueError):
        # The schedule refused: an exception to a single time, hours ahead of a date, nothing left.
        return None


def is_warning(parts: Parts) -> bool:
    """It counts back from an event that it does not name: 提前三天, "the night before", "on the day at 9"."""
    shift = parts.shift
    if shift is None or max(shift) > 0 or shift.workdays or days.day_fields(parts) or parts.offset:
        return False
    return not (shift.seconds and _has_clock(parts))


def _without_qualifiers(text: str, qualifiers: list[tuple[str, str]]) -> str:
    if may_qualify(text):
        from mindyou.language.times.qualifiers import find_qualifiers

        for start, end, kind in reversed(find_qualifiers(text)):
            qualifiers.append((kind, text[start:end]))
            text = f"{text[:start]} {text[end:]}"
    return text


@lru_cache(maxsize=64)
def _pieces(text: str) -> tuple[_Piece, ...] | None:
    first, but, rest = text.replace(", but ", ",but ").partition(",but ")
    if but:
        # Read together, "but on Fridays at 9" would be taken for an exception.
        before, after = _pieces(first), _pieces(rest)
        return (*before, after[0]._replace(joint="but"), *after[1:]) if before is not None and after else None
    scanner = Scanner(text)
    pieces, read_to = [], 0
    for start, end, parts in scanner.expressions(trusting=True):
        joint = _joint(text[read_to:start])
        if joint is None:
            return None
        # Dictated Chinese has no commas.
        is_apart = joint == "none" and read_to and not text.isascii() and (start > read_to or _has_clock(parts))
        pieces.append(_Piece("comma" if is_apart else joint, parts, text[start:end]))
        read_to = end
    return tuple(pieces) if _joint(text[read_to:]) else None


def _joint(gap: str) -> _Joint | None:
    """None if the gap holds any other word."""
    rest = gap
    for word in sorted((word for word in (*_ANDS, *_IDLE) if not word.isascii()), key=len, reverse=True):
        rest = rest.replace(word, " ")
    words = rest.translate(str.maketrans(dict.fromkeys(",;.。()!", " "))).split()
    if not set(words) <= {*_ANDS, *_IDLE}:
        return None
    if set(words) & set(_ANDS) or holds(gap, tuple(word for word in _ANDS if not word.isascii())):
        return "and"
    if holds(gap, ("but", "改")):
        return "but"
    return "comma" if holds(gap, (",", ";")) else "none"


def _grouped(pieces: list[_Piece]) -> tuple[list[Parts], list[Parts]] | None:
    """The times or rules, and the warnings ahead of them."""
    times: list[Parts] = []
    warnings: list[Parts] = []
    last = times
    for joint, parts, words in pieces:
        if is_warning(parts):
            # "At 9 on Friday, and the day before too" asks for Friday as well.
            warnings += [_THE_EVENT] if joint == "and" and times and not warnings else []
            warnings += [parts._replace(shift=shift) for shift in (parts.shift, *parts.further_shifts)]
            last = warnings
        elif last is warnings and not (days.day_fields(parts) or (_has_clock(parts) and _is_in_hours(warnings[-1]))):
            if not (merged := merge(warnings[-1], parts)):
                return None
            warnings[-1] = merged
        elif warnings and times and joint == "and":
            # 22号当天再一次 names the event's day again. Another day would be warned of too, which nobody meant.
            if merge(times[-1], parts._replace(clocks=(), period=None, guesses=())) != times[-1]:
                return None
            warnings.append(Parts(shift=Span(), clocks=parts.clocks, period=parts.period))
        elif len(times) == 1 and joint != "none" and parts.step and _is_a_start(times[0]) and not _has_clock(parts):
            # In "at 9, then every 6 hours" the first time starts the interval.
            times[0] = parts._replace(starting=times[0])
        elif times and (merged := _as_one(times[-1], parts, joint)):
            times[-1] = merged
        elif times and joint == "none":
            return None
        else:
            last = times
            _add(times, parts, joint, words)
    for warning in warnings:
        cycle = _taken(NOTHING, warning, (*_CYCLE_FIELDS, *_SHARED_FIELDS))
        times = [merge(each, cycle) or each for each in times]
    return times, warnings


def _is_a_start(parts: Parts) -> bool:
    return not (parts.repeats or implies_a_repeat(parts)) and (len(parts.clocks) == 1 or parts.offset is not None)


def _as_one(first: Parts, second: Parts, joint: _Joint) -> Parts | None:
    if second.clocks and "times.usual_clocks" in first.guesses:
        return merge(first._replace(clocks=(), guesses=()), second)
    if joint == "and" and (_has_clock(second) or days.day_fields(second) or second.offset or second.step):
        return None
    if (first.offset and first.offset.seconds and _has_clock(second)) or (
        _has_clock(first) and second.offset and joint != "none"
    ):
        return None
    if first.clocks and second.period and joint != "none":
        return None
    return merge(first, second)


def _add(times: list[Parts], parts: Parts, joint: _Joint, words: str) -> None:
    last = times[-1] if times else None
    if last and parts.offset and not _has_clock(parts):
        # "At 9, and again half an hour later" counts from 9.
        counts_on = holds(words, ("later", "after", "再过", "再隔", "再等")) or (
            parts.offset.seconds and not last.offset and "in " not in words
        )
        if counts_on:
            shift = Span(*map(sum, zip(last.shift or Span(), parts.offset, strict=True)))
            parts = last._replace(shift=shift)
    elif last and len(times) == 1 and joint == "and" and _leaves_today(last, parts, words):
        times[-1] = last._replace(days_ahead=0)
    elif (
        last
        and days.day_fields(parts) <= {"weekdays", "weekend"}
        and parts.nearest is None
        and (joint == "but" or (joint == "comma" and last.cycle == DAY))
    ):
        # In "every day at 7, weekends at 9" the later words take those days over.
        taken_over = parts.weekdays or (WEEKEND if parts.weekend else ())
        is_series = last.repeats or implies_a_repeat(last)
        times[-1] = last._replace(skipped=(*last.skipped, *taken_over)) if is_series and taken_over else last
    is_one_day = not parts.repeats and (days.day_fields(parts) - {"weekdays", "weekend"} or parts.nearest)
    times.append(parts._replace(instead=bool(joint == "but" and is_one_day)))


def _leaves_today(first: Parts, second: Parts, words: str) -> bool:
    """In "at 2 and tomorrow at 9" the day is only the second's. In "at 2 and 5 tomorrow" it is for both."""
    if days.day_fields(first) or first.repeats or first.offset or second.repeats or implies_a_repeat(second):
        return False
    opens_with_clock = words.isascii() and (words[0].isdigit() or words.startswith(("at ", "noon", "midnight")))
    return bool(first.clocks and second.clocks and days.day_fields(second)) and not opens_with_clock


def _filled(times: list[Parts]) -> Iterator[Parts]:
    """Each group with what it leaves unsaid: its day from the one before, its hour from the one after."""
    series = next((each for each in times if each.repeats or implies_a_repeat(each)), None)
    for place, parts in enumerate(times):
        earlier, later = times[:place][::-1], times[place + 1 :]
        fields = days.day_fields(parts)
        dated = next(
            (each for each in (*earlier, *later) if days.day_fields(each) or each.repeats or each.offset), None
        )
        if dated and not (fields or parts.offset or parts.repeats or (dated.offset and dated.offset.seconds)):
            parts = _taken(parts, dated, (*_DAY_FIELDS, *_CYCLE_FIELDS, "offset", "skipped"))
        elif earlier and fields in ({"days"}, {"weekdays"}) and parts.nearest is None:
            frame = ("months", "months_ahead", "year", "lunar") if parts.days else ("weeks_ahead",)
            parts = _taken(parts, earlier[0], frame) if fields <= days.day_fields(earlier[0]) else parts
        if series and fields and fields <= {"weekdays", "weekend", "days", "nth"} and parts.nearest is None:
            # Beside a weekly series, "the 17th" is one day.
            is_alike = fields & days.day_fields(series)
            repeats = parts.repeats or (not parts.instead and bool(is_alike or fields <= {"weekdays", "weekend"}))
            parts = _taken(parts._replace(repeats=repeats), series, _CYCLE_FIELDS if is_alike and repeats else ())
        elif series and series in earlier and parts.months and fields == days.day_fields(series) and not parts.instead:
            # In 每年5月1日和10月1日 both dates come every year.
            parts = _taken(parts, series, _CYCLE_FIELDS)
        timed = next((each for each in (*later, *earlier) if _has_clock(each)), None)
        if timed and not (_has_clock(parts) or parts.step or (parts.offset and parts.offset.seconds)):
            parts = _taken(parts, timed, _CLOCK_FIELDS)
        for other in (*later, *earlier):
            parts = _taken(parts, other, _SHARED_FIELDS if parts.repeats else ("zone",))
        yield parts


def _taken(parts: Parts, source: Parts, names: Sequence[str]) -> Parts:
    unsaid = [name for name in names if getattr(parts, name) is getattr(NOTHING, name)]
    return parts._replace(**{name: getattr(source, name) for name in unsaid})


def _has_clock(parts: Parts) -> bool:
    return bool(parts.clocks or parts.period or parts.window)


def _is_in_hours(warning: Parts) -> bool:
    return bool(warning.shift and warning.shift.seconds)


def _composed(
    times: list[Parts], warnings: list[Parts], qualifiers: list[tuple[str, str]], setting: Setting
) -> When | None:
    # A count is of what is left once the rules are joined and the exceptions are out.
    count = next((each.times for each in times if each.times and (each.repeats or len(times) > 1)), None)
    is_from_done = any(kind == "after_done" for kind, _ in qualifiers)
    groups = [each._replace(times=None) if count else each for each in _filled(times)]
    whens = [_resolved(each, setting, len(groups) > 1) for each in groups]
    if None in whens or (is_from_done and len(groups) > 2):
        return None
    notes = [note for when in whens if when for note in when.notes]
    rules = [when.schedule for when in whens if when]
    moved = [compose.on_dates(when.date) for when, group in zip(whens, groups, strict=True) if when and group.instead]
    schedule = compose.several(compose.excepting(rule, moved) if rule.repeats else rule for rule in rules)
    if is_from_done:
        schedule, notes = _from_completion(groups, rules[0], setting), []
    qualified = _qualified(schedule, qualifiers, setting, notes)
    ahead = [_length(each, warnings[place:] + warnings[::-1], notes) for place, each in enumerate(warnings)]
    if qualified is None or None in ahead:
        return None
    schedule = compose.warned(build.limited(qualified, setting.now, count=count), ahead)
    if schedule.repeats:
        occurrences.first(schedule, setting.now)
    return When(schedule, tuple(note for at, note in enumerate(notes) if note not in notes[:at]), setting.now)


def _resolved(parts: Parts, setting: Setting, is_one_of_several: bool) -> When | None:
    """In "tonight at 10 and again at 6am" the second is not today's."""
    when = resolve(parts, setting)
    if when and is_one_of_several and parts.days_ahead == 0 and when.time and when.upcoming(1)[0] <= setting.now:
        return resolve(parts._replace(days_ahead=None), setting)
    return when


def _from_completion(groups: list[Parts], first: Schedule, setting: Setting) -> Schedule:
    """The last group gives the interval. One before it gives the first time."""
    parts = groups[-1]
    span = parts.cycle or parts.offset or Span(seconds=parts.step or 0)
    is_placed = groups[1:] or _has_clock(parts) or days.day_fields(parts) or parts.starting
    return compose.after_done(
        Length(*span[:3]), setting.now, setting.zone, setting.day_starts, first if is_placed else None
    )


def _qualified(
    schedule: Schedule, qualifiers: list[tuple[str, str]], setting: Setting, notes: list[Phrase]
) -> Schedule | None:
    if not qualifiers:
        return schedule
    from mindyou.language.times.qualifiers import shift_direction
    from mindyou.language.times.skips import read_skips

    for words in (words for kind, words in qualifiers if kind == "shift"):
        is_official = holds(words, ("holiday", "假", "工作日", "休息日"))
        if "holiday" in words and not setting.in_china:
            return None
        schedule = compose.shifted(schedule, shift_direction(words), () if is_official else MONDAY_TO_FRIDAY)
    for words in (words for kind, words in qualifiers if kind == "exception"):
        if not (skips := read_skips(words, setting, notes)):
            return None
        schedule = compose.excepting(schedule, skips)
    return schedule


def _length(warning: Parts, others: list[Parts], notes: list[Phrase]) -> Length | None:
    """How far ahead. A warning in days that names no hour takes that of another."""
    assert warning.shift is not None
    timed = next((each for each in others if _has_clock(each)), None)
    clock: time | None = None
    if timed and not (_is_in_hours(warning) or warning is _THE_EVENT):
        if timed.clocks:
            options = hours.readings(timed.clocks[0], timed.period)
            notes += hours.half_of_day_note(options[0], options) if options else []
        else:
            options = [timed.period.usual * 3600] if timed.period else []
            notes += map(hours.usual_hour_note, options)
        if not options or len(timed.clocks) > 1:
            return None
        clock = hours.as_time(options[0])
    return Length(-warning.shift.months, -warning.shift.days, -warning.shift.seconds, clock)
