"""Repeats and their bounds: 每十分钟, 每周一和周三, 工作日, 从明天开始, 共五次."""

from mindyou.language.times.parts import (
    DAY,
    DOUBTFUL,
    EARLY_MORNING,
    EVENING,
    FOLLOWS,
    MIDDAY,
    MONTH,
    NIGHT,
    NOTHING,
    WEEK,
    WEEKEND,
    WORKDAY,
    YEAR,
    Clock,
    Parts,
    Span,
    every,
    merge,
    usual_clocks,
)
from mindyou.language.times.patterns import Forms

FORMS = Forms()
_USUAL = ("times.usual_clocks",)

FORMS.alias("piece", "{moment}")
FORMS.alias("every", "每|每逢|逢 一? 个?")
FORMS.piece(Parts(repeats=True, working="official"), "[every] 法定? 工作日|上班日")
FORMS.piece(Parts(repeats=True, working="official", doubt=DOUBTFUL), "法定? 工作日")
FORMS.piece(Parts(repeats=True, weekdays=WEEKEND), "[every] 周末|双休日")
FORMS.piece(Parts(repeats=True), "[every] {weekdays}", "[every] {period}", "每 {period:short_period} 上?")
FORMS.rule(
    "piece",
    lambda first, last: Parts(repeats=True, clocks=(Clock(first, period=EARLY_MORNING), Clock(last, period=NIGHT))),
    "每天|每日|天天 早 {number} 晚 {number} &[pause] ![repeat_next]",
)
FORMS.piece(Parts(clocks=usual_clocks(EARLY_MORNING, MIDDAY, EVENING), guesses=_USUAL), "早中晚|早午晚 各?")
FORMS.piece(Parts(clocks=usual_clocks(EARLY_MORNING, NIGHT), guesses=_USUAL, doubt=FOLLOWS), "早晚 各? ![any_face]")
FORMS.piece(Parts(repeats=True, cycle=DAY), "天天|日日 !向上|气")
FORMS.piece(Parts(repeats=True, cycle=MONTH), "[every] 月 ![week_noun]", "月月")
FORMS.piece(Parts(repeats=True, cycle=MONTH), "[every] 月 的? 月? {part_of_month}", "[every] 月 {days:bare_day}")
FORMS.piece(Parts(repeats=True, cycle=MONTH), "[every] 月 的? {days}")
FORMS.piece(Parts(repeats=True, quarters=True), "[every] 季度|季 的? {days}")
FORMS.piece(Parts(repeats=True, cycle=YEAR), "年年", "[every] {festival} 节?")
FORMS.piece(Parts(repeats=True, cycle=YEAR, months=(12,), days=(-1,)), "每年 的? 底|末|最后一天")
FORMS.piece(Parts(repeats=True, quarters=True), "[every] 季度|季 的? {part_of_month}?")
FORMS.piece(Parts(repeats=True), "每逢|逢 &[days]", "每逢|逢 &[lunar_day]", "每逢|逢 &[lunar]")
FORMS.piece(Parts(repeats=True, step=3600), "[every] 钟")
FORMS.piece(Parts(repeats=True, minutes=(0,)), "[every] 整点")
FORMS.piece(Parts(repeats=True, minutes=(30,)), "[every] 半点")
FORMS.piece(Parts(repeats=True, minutes=(0, 30)), "[every]? 整点 [comma]? 半点")
FORMS.piece(Parts(minutes=(0,), doubt=DOUBTFUL), "下一个|下个? 整点")
FORMS.piece(Parts(minutes=(30,), doubt=FOLLOWS), "半点")
FORMS.alias("past_hour", "第? {number} 分|分钟")
FORMS.piece(Parts(repeats=True, step=3600), "[every] 小时|钟头 的? {minutes:past_hour,comma}")


@FORMS.builds("piece", "每|每过 {span}", "每 个? {unit} ![week_noun] !站会|构建|一题")
def _every(span: Span) -> Parts | None:
    return None if span == WORKDAY else every(span)


# Seven days are a week, yet only 每隔一周 leaves one out.
FORMS.piece(Parts(repeats=True, cycle=WEEK), "每隔|每间隔 7|七 天|日", "隔|间隔 7|七 天|日 &一次|1次|就")


@FORMS.builds("piece", "每隔|每间隔 {span}", "隔|间隔 {span} &一次|1次|就")
def _with_gap(span: Span) -> Parts | None:
    """每隔一天 leaves a day out, while 每隔三天 is mostly said for every third day."""
    parts = every(span.times(2) if span in (DAY, WEEK) else span)
    return parts._replace(guesses=("times.gap",)) if parts and parts.cycle else parts


FORMS.piece(Parts(repeats=True, cycle=DAY.times(2)), "每隔天|每隔日", "隔天|隔日 一次|1次")
FORMS.piece(
    Parts(repeats=True, cycle=WEEK.times(2)), "每? 隔|双 {weekdays}", "每? 隔周", "每双周", "每 两|2 个? {weekdays}"
)
FORMS.rule("piece", every, "{span} 一次|1次")
FORMS.rule("times_per", lambda count: count, "{number} 次|遍")
FORMS.piece(Parts(repeats=True, cycle=DAY), "每天|每日|一天|一日 {per_cycle:times_per}")
FORMS.piece(Parts(repeats=True, cycle=WEEK), "每周|一周|每星期 {per_cycle:times_per}")
FORMS.piece(Parts(repeats=True, cycle=MONTH), "每月|每个月 {per_cycle:times_per}")

FORMS.piece(NOTHING, "共|一共|总共|总计|重复|连续|最多|只 提醒? {times:times_per}")
FORMS.rule("piece", lambda count: Parts(times=count, doubt=FOLLOWS) if count > 1 else None, "提醒? {times_per}")
FORMS.piece(NOTHING, "连续|持续|连着|为期|坚持|接下来|未来|今后 的? {lasting:span} 内|里?")
FORMS.piece(Parts(doubt=FOLLOWS), "共|一共|总共 {lasting:span}")
FORMS.rule("piece", lambda span: None if span.seconds else Parts(lasting=span), "先|只? 提醒 {span} &[stop]")
FORMS.alias("skippable", "{weekdays}")
FORMS.rule("skippable", lambda: WEEKEND, "周末|双休日")
FORMS.piece(NOTHING, "除了|除|除去|不含|不包括|跳过 {skipped:skippable} 以外|之外|外?", "{skipped:skippable} 除外")

FORMS.alias("bound", "{moment}")
FORMS.rule("bound", merge, "{moment} 的? {moment}")
FORMS.rule("day_bound", lambda parts: None if parts.clocks or parts.window or parts.period else parts, "{bound}")
FORMS.piece(
    NOTHING, "从|自 {starting:bound} 起|开始", "从|自 {starting:day_bound} 起|开始? [to] {until:day_bound} 为止|止?"
)
FORMS.piece(NOTHING, "{starting:bound} 起|开始 &[repeat_next]", "{starting:day_bound} 起|开始 &[stop]")
FORMS.piece(NOTHING, "{starting:day_bound} [to] {until:day_bound} &[repeat_next]")
FORMS.alias("repeat_next", ",? 每|连续|天天|工作日")
FORMS.piece(
    NOTHING, "直到|一直到|截至|截止到|截止|持续到 {until:bound} 为止|止?", "到|至 {until:bound} 为止|止|结束|截止"
)
FORMS.piece(
    NOTHING,
    "{starting:bound} 第一次",
    "{until:bound} 最后一次",
    "第一次 是|在? {starting:bound}",
    "最后一次 是|在? {until:bound}",
)
FORMS.piece(NOTHING, "{until:day_bound} 为止", "到|至 {until:bound} 就? 停|停止", "提醒到 {until:bound} 为止|止?")
FORMS.piece(Parts(doubt=FOLLOWS), "[to] {until:day_bound}")
FORMS.piece(NOTHING, "以后|今后|往后|从今以后|即日起 &[every]")
