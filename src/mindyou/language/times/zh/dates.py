"""Days: 明天, 下周三, 3月5号, 月底, 十月第一个星期一, 农历八月十五, 春节."""

from mindyou.language.times.numeric import year_of
from mindyou.language.times.parts import ALONE, DAY, DOUBTFUL, FOLLOWS, NOTHING, WORKDAY, Parts, union, weekday_range
from mindyou.language.times.patterns import Forms

FORMS = Forms()
_STRETCH = ("times.stretch",)

FORMS.moment(NOTHING, "{days_ahead:day_word}", "{day_and_period}")

# Weekdays. After the first, a list may leave out 周: 周一、三、五 and 周一三五.
FORMS.alias("short_weekday", "{weekday_name} ![not_weekday]")
FORMS.alias("weekday", "[week] {short_weekday}")
FORMS.alias("next_weekday", "{weekday}", "{short_weekday} !点|:|时|月|号|报|天")
FORMS.rule("first_run", lambda day: (day,), "{weekday}")
FORMS.rule("first_run", weekday_range, "{weekday} [to] {next_weekday}")
FORMS.rule("later_run", lambda day: (day,), "{next_weekday}")
FORMS.alias("later_run", "每? {first_run}")
FORMS.rule("later_run", lambda: (6, 7), "周末")
FORMS.alias("weekdays", "{first_run}")


@FORMS.builds("weekdays", "{first_run} [comma]? {later_run,comma_or_nothing}")
def _weekday_list(first: tuple[int, ...], others: tuple[tuple[int, ...], ...]) -> tuple[int, ...] | None:
    days = union((first, *others))
    return days if list(days) == sorted(days) and len(days) > len(others) else None


FORMS.rule("weekdays", lambda first, others: union((first, *others)), "{first_run} [comma] {first_run,comma}")
FORMS.moment(NOTHING, "从 &[weekday_and_to] {weekdays}")
FORMS.alias("weekday_and_to", "[weekday] [to]")
FORMS.moment(NOTHING, "{weekdays}", "{weeks_ahead:ahead} 个? {weekdays}", "( {weekdays:weekday} )")
FORMS.moment(NOTHING, "{weeks_ahead:ahead} 个? [week] ![week_noun]")
FORMS.moment(Parts(offsets=(DAY, DAY.times(2))), "明后 两? 天")
FORMS.moment(Parts(offsets=(DAY.times(0), DAY)), "今明 两? 天")
FORMS.moment(Parts(weekdays=(1, 3, 5)), "一三五")
FORMS.moment(Parts(weekdays=(2, 4, 6)), "二四六")
FORMS.moment(Parts(weekdays=(2, 4), doubt=DOUBTFUL), "二四")
FORMS.moment(Parts(weekend=True), "{weeks_ahead:ahead}? 个? 周末")
FORMS.moment(Parts(working="official", nearest="coming"), "下 一? 个? 工作日")
FORMS.moment(Parts(vague=True), "[week] 八|九 &[pause]")

# Years and months.
FORMS.rule("year", lambda year: year, "{full_year} 年")
FORMS.rule("year", lambda figures: int(figures) if len(figures) == 4 else None, "{spelled_digits} 年")
FORMS.rule("year", lambda year: year if 1900 <= year < 2200 else None, "{numeral} 年")
FORMS.rule("short_year", year_of, "{two_digits} 年")
FORMS.rule("short_year", lambda figures: year_of(int(figures)) if len(figures) == 2 else None, "{spelled_digits} 年")
FORMS.rule("month", lambda month: month if month < 100 else None, "{number} 月 份?")
FORMS.rule("month", lambda: 1, "元月")
FORMS.rule("a_month", NOTHING, "{months:month}", "{months_ahead:ahead} 个? 月 ![week_noun]")
FORMS.rule("a_month", Parts(months_ahead=1), "次月")
FORMS.moment(Parts(doubt=DOUBTFUL), "{year}", "{years_ahead:year_word}", "{months:month}", "{months:month,comma}")
FORMS.moment(NOTHING, "{year:short_year} &[month]", "{year:short_year} &[festival]", "![month] {a_month}")
FORMS.moment(Parts(doubt=DOUBTFUL), "公历|阳历|新历|国历 &[digits]", "公历|阳历|新历|国历 &[numeral]")

# Days of the month.
FORMS.rule("day", lambda day: day if day < 100 else None, "{number} 号|日 ![numbered]")
FORMS.rule("counted_day", lambda: -1, "最后 一|1 天|日", "月底|月末|月尾")
FORMS.rule("counted_day", lambda rank: -rank, "倒数 第? {number} 天|日")
FORMS.alias("counted_day", "第 {number} 天|日")
FORMS.rule("day_run", lambda day: (day,), "{day}", "{counted_day}", "{number} &[another_day]")
FORMS.alias("another_day", "、|,|和 [number] 号|日|、|,|和")
FORMS.rule(
    "day_run",
    lambda first, last: tuple(range(first, last + 1)) if first < last <= 31 else None,
    "{number} 号|日? [to] {day}",
)
FORMS.rule("days", union, "{day_run,comma}")
FORMS.rule("bare_day", lambda day: day if day <= 31 else None, "{number} !点|:|时|.|天|号|日 ![counted]")
FORMS.moment(Parts(festival="mid_autumn", guesses=("times.mid_autumn",)), "八月十五")
FORMS.moment(NOTHING, "{a_month} 的? {days}", "{months:month} {days:bare_day}", "{short_date} 号|日")
# After a month, 1号车 is a day and another word: 3月1号车险到期.
FORMS.moment(NOTHING, "{a_month} 的? {days:number} 号|日 &[numbered]")
FORMS.moment(NOTHING, "!一日|第|最后|倒数 {days}", "{full_date} 号|日")
FORMS.moment(Parts(doubt=FOLLOWS), "!第 {days}")
FORMS.rule("part_of_month", Parts(days=(-1,)), "底|末|尾")
FORMS.rule("part_of_month", Parts(days=(1,), guesses=_STRETCH), "初|头|上旬 ![number]")
FORMS.rule("part_of_month", Parts(days=(15,), guesses=_STRETCH), "中|中旬 !午|秋")
FORMS.rule("part_of_month", Parts(days=(21,), guesses=_STRETCH), "下旬")
FORMS.moment(NOTHING, "{a_month} 的? 月? {part_of_month}", "月 {part_of_month}")
FORMS.moment(Parts(months=(12,), days=(-1,)), "{years_ahead:year_word} 年? 底|末", "{year} 年? 底|末", "年底|年末")
FORMS.moment(Parts(months=(12,), days=(-1,)), "{years_ahead:year_word} 的? 最后一天", "{year} 的? 最后一天")
FORMS.moment(
    Parts(months=(1,), days=(1,), guesses=_STRETCH),
    "{years_ahead:year_word} 年? 初 ![number]",
    "{year} 年? 初 ![number]",
)
FORMS.rule("a_quarter", NOTHING, "{quarters_ahead:ahead} 个? 季度 的?")
FORMS.moment(Parts(days=(-1,)), "{a_quarter} 末|底|最后一天")
FORMS.moment(Parts(days=(1,)), "{a_quarter} 初|第一天|首日")
FORMS.moment(Parts(working="official"), "{a_quarter} {nth:rank} 工作日")
FORMS.moment(Parts(quarters_ahead=0, days=(-1,)), "季度 末|底|最后一天", "季末")
FORMS.moment(Parts(quarters_ahead=1, days=(1,), guesses=_STRETCH), "下 一? 个? 季度 !的")

# The nth weekday, working day or week.
FORMS.alias("rank", "第 {number} 个?")
FORMS.rule("rank", lambda: -1, "最后 一|1? 个?")
FORMS.rule("rank", lambda: 1, "首个|头一个")
FORMS.rule("rank", lambda rank: -rank, "倒数 第? {number} 个?")
FORMS.moment(Parts(doubt=FOLLOWS), "{nth:rank,comma} {weekdays}", "{week_of_month:rank} [week]")
FORMS.moment(Parts(working="official", doubt=FOLLOWS), "{nth:rank,comma} 工作日")
FORMS.moment(Parts(weekdays=(6,), guesses=_STRETCH, doubt=FOLLOWS), "{nth:rank} 周末")
FORMS.moment(NOTHING, "{months:month} 的? &[rank]")
FORMS.moment(Parts(working="official"), "{a_month}? 月底|月末|月初|底 的? {nth:rank} 工作日")

FORMS.rule("a_year", NOTHING, "{year}", "{years_ahead:year_word}")
FORMS.moment(Parts(months=(1,)), "{a_year} 的? &第|首个 {nth:rank} {weekdays}")
FORMS.moment(Parts(months=(12,)), "{a_year} 的? &最后|倒数 {nth:rank} {weekdays}")
FORMS.moment(Parts(months=(1,), working="official"), "{a_year} 的? &第|首个 {nth:rank} 工作日")
FORMS.moment(Parts(months=(12,), working="official"), "{a_year} 的? &最后|倒数 {nth:rank} 工作日")
FORMS.moment(Parts(months=(1,), days=(1,)), "{a_year} 的? {shift:days_in}")
FORMS.moment(NOTHING, "{festival} 节? 的? {shift:days_in}")
FORMS.rule("days_in", lambda day: DAY.times(day - 1), "第 {number} 天")
FORMS.moment(Parts(weekdays=(1,)), "{weeks_ahead:ahead} 个? [week] 的? 第一天")
FORMS.moment(Parts(weekdays=(7,)), "{weeks_ahead:ahead} 个? [week] 的? 最后一天")
FORMS.rule(
    "quarter", lambda quarter: quarter if 1 <= quarter <= 4 else None, "第? {number} 季度 的?", "q ~{integer} 的?"
)
FORMS.rule("moment", lambda quarter: Parts(months=(3 * quarter,), days=(-1,)), "{quarter} 末|底|最后一天")
FORMS.rule("moment", lambda quarter: Parts(months=(3 * quarter - 2,), days=(1,)), "{quarter} 初|第一天")

# The lunar calendar. 初八, 廿三 and 腊月 belong to no other.
FORMS.rule("lunar_day", lambda day: day if day <= 10 else None, "初 {number}")
FORMS.alias("lunar_day", "&廿|卅 {numeral}")
FORMS.rule("any_lunar_day", lambda day: day, "{lunar_day} 日|号?", "{day}", "{bare_day}", "{counted_day}")
FORMS.moment(
    Parts(lunar=True),
    "[lunar]? {months:lunar_month} {days:any_lunar_day}",
    "[lunar] {year}? 的? {months:month}? {days:any_lunar_day,comma}",
    "{months:month} {days:lunar_day} 日?",
    "{a_month} {days:lunar_day}",
)
FORMS.moment(Parts(lunar=True, doubt=DOUBTFUL), "{days:lunar_day}", "[lunar]")
FORMS.moment(Parts(lunar=True, months=(1,)), "大? 年 {days:lunar_day}")
FORMS.moment(Parts(lunar=True, leap=True), "[lunar]? 闰 {months:month} {days:any_lunar_day}?")
FORMS.moment(Parts(vague=True), "初一 [comma]? 十五", "每年 的? 生日|纪念日")
FORMS.moment(Parts(vague=True, doubt=DOUBTFUL), "每个|每逢|法定? 节假日|休息日")
FORMS.rule("moment", lambda nth, day: Parts(hop=(day, nth), doubt=FOLLOWS), "[later] 的? 第 {number} 个 {weekday}")
FORMS.rule(
    "moment",
    lambda day: Parts(hop=(day, -1), doubt=FOLLOWS),
    "[earlier] 的? 那个|最后一个 {weekday}",
    "[earlier] 的 {weekday}",
)
FORMS.moment(Parts(shift=WORKDAY.times(-1), doubt=FOLLOWS), "[earlier] 的? 最后一个|那个 工作日")

FORMS.moment(Parts(doubt=DOUBTFUL), "国际|世界? ![also_a_name] {festival} 节|佳节? !礼物|快乐|活动|假期|期间|树|晚会")
FORMS.moment(NOTHING, "{festival} 节|节气? 那天|当天|这天", "{festival} 节气", "下 一? 个 {festival} 节?")
FORMS.moment(Parts(doubt=ALONE), "{festival}")
FORMS.moment(Parts(festival="national", doubt=ALONE), "十一")
FORMS.moment(Parts(guesses=("times.deadline",), doubt=FOLLOWS), "之前|以前|前 !端|台|面|往|提|进|后")
