"""Settling am or pm by what is to be done: "wake me at 7" is in the morning, and 7点吃晚饭 in the evening."""

from datetime import timedelta

from mindyou.language.cues import holds, plain
from mindyou.language.detect.timing import Clock
from mindyou.language.times import When, hours

# How the action opens. A mere mention would not do: dinner is booked in the morning.
_MORNING = (
    "起床", "起来跑", "吃早", "做早", "晨跑", "晨练", "开早会", "开晨会", "wake up", "get up", "breakfast",
    "have breakfast", "eat breakfast", "make breakfast",
)  # fmt: skip
_EVENING = (
    "吃晚", "做晚", "睡觉", "去睡", "下班", "dinner", "have dinner", "eat dinner", "make dinner", "cook dinner",
    "start dinner", "go to bed", "go to sleep",
)  # fmt: skip
_ALARMS = ("闹钟", "an alarm")
_AMBIGUOUS_HOURS = range(4, 12)
# Someone who is to be woken this soon is taking a nap.
_SOON = timedelta(hours=3)


def read_for(action: str, sentence: str, words: tuple[str, ...], clock: Clock) -> When | None:
    when, seen = clock.read(words), plain(action)
    is_morning = seen.startswith(_MORNING) or (not action and holds(plain(sentence), _ALARMS))
    if when is None or when.time is None or not (is_morning or seen.startswith(_EVENING)):
        return when
    kept = tuple(note for note in when.notes if note.key != "times.half_of_day")
    is_guess = len(when.notes) - len(kept) == 1 and when.time.hour % 12 in _AMBIGUOUS_HOURS
    is_soon = timedelta() < when.upcoming(1)[0] - clock.now <= _SOON and not when.schedule.repeats
    if not is_guess or is_morning == (when.time.hour < 12) or is_soon:
        return when
    halves = ("in the morning", "in the evening") if words[0].isascii() else ("上午", "晚上")
    other = clock.read((*words, halves[not is_morning]))
    if other is None or other.time is None or other.upcoming(1)[0] <= clock.now:
        return when
    chosen, passed_over = (time.hour * 3600 + time.minute * 60 for time in (other.time, when.time))
    return When(other.schedule, (*kept, *hours.half_of_day_note(chosen, [passed_over])), clock.now)
