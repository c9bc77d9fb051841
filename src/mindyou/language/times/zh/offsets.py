"""Lengths of time, and times counted from now or from another time: 一个半小时后, 提前二十分钟."""

from mindyou.language.times.parts import ALONE, DOUBTFUL, FOLLOWS, HOUR, MONTH, NOTHING, YEAR, Parts, Span
from mindyou.language.times.patterns import Forms, Match, Reader

FORMS = Forms()


def _after_ahead(text: str, at: int) -> list[Match]:
    before = text[max(0, at - 16) : at]
    return [(at, True)] if before.endswith(("和", "、", "跟", "及", "还有")) and "提前" in before else []


TERMS = {"after_ahead": Reader(_after_ahead)}

FORMS.alias("measure", "个? {unit}", "个 {unit_after_ge}", "个? 来 个? {unit}")
FORMS.alias("any_unit", "{unit}", "{unit_after_ge}")


@FORMS.builds("length", "{amount} {measure}", "{amount} {short_unit}")
def _length(amount: float, unit: Span) -> Span | None:
    return None if unit == YEAR and amount > 1000 else unit.times(amount)


FORMS.rule(
    "length",
    lambda count, unit: unit.times(count + 0.5),
    "{number} 个半 个? {any_unit}",
    "{number} {measure} 半 钟? !个|小时",
)
FORMS.rule("length", lambda unit: unit.times(0.5), "半 个? 来? {any_unit}")
FORMS.rule("length", lambda unit: unit.times(1.5), "个半 {any_unit}")
FORMS.rule("length", MONTH.times, "&俩|仨|两 {number} 月")
FORMS.rule(
    "length",
    lambda whole, tenths, unit: unit.times(whole + tenths / 10) if unit.seconds == 3600 else None,
    "{numeral} 点 {numeral} {measure}",
)
FORMS.alias("between_lengths", "零|又|加", "[nothing]")
FORMS.alias("later", "左右? 后|之后|以后|过后")
FORMS.alias("earlier", "前|之前|以前")

FORMS.moment(
    NOTHING,
    "往后 {offset:span}",
    "再? 过|等 个? {offset:span} [later]?",
    "{offset:span} [later]",
    "{offset:span} 内|之内|以内",
    "倒计时 {offset:span}",
)


@FORMS.builds("moment", "第? {number,comma} {measure} [later]")
def _several_offsets(amounts: tuple[int, ...], unit: Span) -> Parts | None:
    return (
        Parts(offsets=tuple(map(unit.times, amounts)))
        if amounts[1:] and list(amounts) == sorted(set(amounts))
        else None
    )


# In 1天、3天、7天后 the last word is said of each.
FORMS.moment(NOTHING, "{offset:length} &[more_later]")
FORMS.alias("more_later", "、|和 [length,comma] [later]")
FORMS.moment(Parts(doubt=DOUBTFUL), "隔|再隔 {offset:span} &再|提醒|叫")
FORMS.rule("moment", lambda span: Parts(offset=span.times(-1)), "{span} [earlier]")
FORMS.moment(Parts(offset=HOUR), "下 一? 个? 小时|钟头")
FORMS.moment(Parts(offset=Span(), doubt=ALONE), "现在|而家|此刻|马上|立刻|立即")

FORMS.moment(Parts(doubt=FOLLOWS), "的|再过 {shift:span} [later]", "后|之后|以后|过后 的? 第? {shift:span}")
FORMS.moment(NOTHING, "推迟|延后|推后|延迟|顺延|往后推 {shift:span}")
FORMS.rule("moment", lambda span: Parts(shift=span.times(-1)), "提前|提早 个? {span}")
FORMS.rule(
    "moment", lambda span: Parts(shift=span.times(-1), doubt=FOLLOWS), "[earlier] 的? {span}", "的 {span} [earlier]"
)
# In 提前三天和一天 the first word is said of both.
FORMS.rule("moment", lambda span: Parts(shift=span.times(-1)), "&[after_ahead] 前? {span} ![later]")
FORMS.moment(Parts(shift=Span()), "&[after_ahead] 当天|当日|那天|到点|准点|到时")
FORMS.moment(Parts(shift=Span()), "当天|当日 &和提前|、提前|和前|跟提前")


@FORMS.builds("moment", "提前|提早 {length,comma}")
def _several_earlier(spans: tuple[Span, ...]) -> Parts | None:
    shifts = tuple(span.times(-1) for span in spans)
    return Parts(shift=shifts[0], further_shifts=shifts[1:]) if shifts[1:] else None


FORMS.moment(Parts(shift=Span(), doubt=ALONE), "当天")
FORMS.moment(Parts(shift=Span(), doubt=DOUBTFUL), "当天|当日 的? &[period]", "当天|当日 的? &[clock]")
FORMS.moment(Parts(days_ahead=0, doubt=DOUBTFUL), "同一天|同日 的? &[period]", "同一天|同日 的? &[clock]")
FORMS.moment(Parts(shift=Span(days=-1), doubt=FOLLOWS), "前夕|头一天|头天")
FORMS.moment(Parts(shift=Span(days=1), doubt=FOLLOWS), "后? 的? 第二天|次日|翌日")

FORMS.moment(Parts(vague=True), "[vague] [later]?", "过|每|每隔|隔 [few] [measure] [later]?", "[few] [measure] [later]")
FORMS.moment(Parts(vague=True), "[number] 个? 多 [any_unit] [later]", "[number] [to] [number] [measure] [later]")
FORMS.moment(Parts(routine=True, doubt=DOUBTFUL), "晚点|晚一点|晚点儿|晚些|回头|等下|等一下|迟点 &[pause]")
