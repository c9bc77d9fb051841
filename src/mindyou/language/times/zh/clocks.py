"""Clock times, parts of the day and zones: 下午三点半, 差十分八点, 朝九晚五, 纽约时间."""

from mindyou.language.times.numeric import with_period
from mindyou.language.times.parts import DOUBTFUL, EARLY_MORNING, FOLLOWS, NIGHT, NOTHING, Clock, Parts, Period
from mindyou.language.times.patterns import Forms, Match, Reader
from mindyou.language.times.zh.words import BEFORE_POINTS

FORMS = Forms()


def _after_counting_word(text: str, at: int) -> list[Match]:
    return [(at, True)] if text.endswith(BEFORE_POINTS, 0, at) else []


TERMS = {"after_counting_word": Reader(_after_counting_word)}

FORMS.rule("hour", lambda hour: hour if hour < 100 else None, "{number} 点|点钟", "{number} 时 !间|候|期|区|代")
FORMS.rule("minute", lambda: 30, "踏|搭? 半 钟? !小时|个|天")
FORMS.rule("minute", lambda quarters: quarters * 15 if quarters <= 3 else None, "{number} 刻 钟?")
FORMS.alias("minute", "零|过? {number} 分|分钟", "零|〇 {number} ![counted]", "{two_digits} ![counted] !点|:|号|月|秒")
FORMS.rule("minute", lambda minute: minute if minute >= 10 else None, "{number} ![counted] !点|:|号|月|秒")
# Cantonese counts the numerals on the dial, five minutes each.
FORMS.rule("minute", lambda marks: marks * 5 if marks < 12 else None, "踏|搭 {number}", "{number} 个字")
FORMS.rule("minute", lambda marks: marks * 5 if 0 < marks < 10 else None, "{numeral} &[pause]")
FORMS.rule("minutes_short", lambda minutes: -minutes, "差|缺 {number} 分|分钟?")
FORMS.rule("minutes_short", lambda: -15, "差 一|1 刻 钟?")

FORMS.rule(
    "face",
    lambda hour, minute: Clock(hour, minute or 0, exact=True) if hour < 10 else None,
    "{two_digits} 点|时 {minute}?",
)
FORMS.rule("face", Clock, "{hour} {minute}", "{hour} {minute} 零? {number} 秒", "{hour} {minutes_short}")
FORMS.rule("face", Clock, "{hour} 踏? 整|正 !在|好|式|常|理|个|合", "{number} 点钟")
FORMS.rule("face", lambda minutes, hour: Clock(hour, minutes), "{minutes_short} {hour}")
FORMS.alias("face", "{digital} 分|整|点?")
FORMS.rule("bare_hour", Clock, "{hour} 多|过|来钟? ![listed]", "{hour} &[all_of_them]")
FORMS.alias("all_of_them", "都 [pause]", "都 要|得")
FORMS.alias("any_face", "{face}", "{bare_hour}")


@FORMS.builds("clock", "{period} 的? {any_face}", "{period} {marked}", "{period} {dotted}")
@FORMS.builds("clock", "{short_period} {face}", "{short_period} !一点|两点 {bare_hour}")
def _in_period(period: Period, clock: Clock) -> Clock:
    return clock._replace(period=clock.period or period)


FORMS.rule(
    "clock", lambda minutes, period, hour: Clock(hour, minutes, period=period), "{minutes_short} {period} {hour}"
)
FORMS.rule("clock", with_period, "{any_face} {meridiem}")
FORMS.rule("clock", _in_period, "{meridiem} {any_face}")
FORMS.rule("clock", lambda clock: clock, "{marked}", "{face}", "![after_counting_word] !一点|一时 {bare_hour}")
FORMS.alias("any_clock", "{clock}", "{bare_hour}")


def _carry_period(clocks: tuple[Clock, ...]) -> tuple[Clock, ...]:
    """In 下午两点和四点 the first says it for both, but not in 上午十点和两点."""
    carried = [clocks[0]]
    for clock in clocks[1:]:
        before = carried[-1]
        inherits = not clock.period and not clock.exact and before.hour % 12 <= clock.hour <= 12
        carried.append(clock._replace(period=before.period) if inherits else clock)
    return tuple(carried)


FORMS.rule("clocks", _carry_period, "&[clock] {any_clock,comma_or_nothing}")
FORMS.moment(NOTHING, "{clocks}", "{clocks:clock} 时|许|以后|之后|后|过后 !间|端|台|面")
FORMS.moment(Parts(doubt=DOUBTFUL), "![after_counting_word] {clocks:bare_hour}")
FORMS.moment(Parts(doubt=FOLLOWS), "{clocks:bare_hour}")
FORMS.rule(
    "moment",
    lambda period, hour: Parts(clocks=(Clock(hour, period=period),)) if hour <= 24 else None,
    "{period} {number} &[pause]",
    "{short_period} !一|两 {number} &[pause]",
)


@FORMS.builds("moment", "早晚 各? {any_face}")
def _morning_and_night(clock: Clock) -> Parts:
    return Parts(clocks=(clock._replace(period=EARLY_MORNING), clock._replace(period=NIGHT)))


FORMS.rule(
    "window", lambda first, last: _carry_period((first, last)), "从? {any_clock} 开始? [to] {any_clock} 之间|期间|为止?"
)
FORMS.rule(
    "window",
    lambda period, first, last: _carry_period((Clock(first, period=period), last)) if first <= 24 else None,
    "!一到 从? {period}? {number} [to] {any_face} 之间|期间?",
)
FORMS.rule(
    "window",
    lambda first, last: (Clock(first, period=EARLY_MORNING), Clock(last, period=NIGHT)),
    "朝|早 {number} 晚 {number}",
)
FORMS.moment(NOTHING, "{window}")

FORMS.moment(NOTHING, "{period} !好|茶")
FORMS.moment(Parts(doubt=FOLLOWS), "{period:short_period} &[pause]")
FORMS.moment(Parts(same_time=True, doubt=FOLLOWS), "这个时候|这时候|这个时间|这个点|这会儿|此时|同一时间")
FORMS.moment(Parts(routine=True), "[routine] 前|后|之前|之后|以前|以后|时|的时候")
FORMS.moment(Parts(doubt=DOUBTFUL), "{zone:place} 时间", "( {zone:place} 时间 )")
