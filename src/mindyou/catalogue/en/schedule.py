SENTENCES = {
    # Refusals.
    "bad_zone": "{value} is not a time zone; use UTC or an Area/Location name such as Asia/Shanghai",
    "naive": "{value} has no time zone; give a datetime with tzinfo",
    "bad_clock": "{value} is not a clock time; write it like 9:00 or 21:30:15",
    "bad_strict_clock": "{value} is not a clock time; write HH:mm:ss, such as 09:00:00, with at most 3 decimals",
    "bad_date": "{value} is not a date; write YYYY-MM-DD, such as 2027-01-04",
    "bad_instant": (
        "{value} is not an RFC 3339 time; write it like 2027-01-04T09:00:00+08:00, "
        "with seconds (at most {digits} decimals) and an offset or Z"
    ),
    "bad_weekdays": "{value} is not a list of weekdays; give numbers from 1 (Monday) to 7 (Sunday), each at most once",
    "bad_count": "{value} is not a number of times; give a whole number from 1 to {limit}",
    "bad_on_gap": "{value} is not a choice for on_gap; use skip or shift",
    "bad_delay": "{value} is not a delay; give a whole number of seconds, 1 or more",
    "bad_interval": "{value} is not an interval; give a whole number of seconds",
    "too_often": "every {value} s is too often; the shortest interval is {limit} s",
    "bad_lunar": "month {month}, day {day} is not a lunar date; months run 1 to 12, days 1 to 30 or -1 for the last",
    "bad_solar_term": "{value} is not one of the 24 solar terms; name one such as 清明 or 冬至",
    "bad_cron": (
        "{value} is not a cron expression; give five fields (minute hour day month weekday) "
        "with no space at either end, such as '0 9 * * 1-5'"
    ),
    "bad_cron_field": (
        "{value} is not valid in cron's {name} field; use numbers from {low} to {high} "
        "as *, n, a-b, */k or a-b/k, joined by commas"
    ),
    "bad_everyday_cron": (
        "{value} is not a cron expression; give five fields (minute hour day month weekday) such as '0 9 * * "
        "MON-FRI', or one of {macros}"
    ),
    "bad_everyday_cron_field": (
        "{value} is not valid in cron's {name} field; use numbers from {low} to {high} as *, n, a-b, */k, n/k or "
        "a-b/k, joined by commas{more}"
    ),
    "cron_day_forms": ", or L for the last day, or LW alone for the last weekday",
    "cron_month_forms": ", or names such as JAN",
    "cron_weekday_forms": ", or names such as MON, 1#2 for the second Monday, or 5L for the last Friday",
    "cron_minute": "minute",
    "cron_hour": "hour",
    "cron_day": "day",
    "cron_month": "month",
    "cron_weekday": "weekday",
    "cron_never": "{value} never occurs, because none of its months has that day; change the day or the month",
    "bad_rrule": (
        "{value} is not a recurrence rule; give one RRULE line such as FREQ=WEEKLY;BYDAY=MO;BYHOUR=9, "
        "and at most a DTSTART line besides (EXDATE and RDATE are not supported)"
    ),
    "bad_rrule_part": "{value} is unknown, repeated or out of range in this recurrence rule; correct or remove it",
    "bad_rrule_time": "{value} is not a time for {name}; write it like 20270104T090000, with Z at the end for UTC",
    "rrule_mismatch": "{name} cannot be used with FREQ={frequency}; remove it or change FREQ",
    "rrule_count_and_until": "a recurrence rule cannot have both COUNT and UNTIL; keep one",
    "rrule_too_often": (
        "occurrences must be at least {limit} s apart; use FREQ=MINUTELY or slower, and at most one BYSECOND value"
    ),
    "limit_on_one_shot": "a reminder that occurs once takes no count or end; remove it, or make the reminder repeat",
    "in_gap": (
        "{time} does not exist in {zone}, because the clocks jump over it; "
        "choose another time, or set on_gap to shift for the moment after the jump"
    ),
    "in_the_past": "{time} is in the past (it is now {now}, {zone}); choose a later time",
    "nothing_left": "this schedule ends at {time} with no occurrence left (it is now {now}, {zone}); end it later",
    "never": "this schedule does not occur in the next {years} years; check that its days and times exist together",
    "out_of_range": "that time is outside the years 1 to 9999; choose a nearer one",
    "all_excepted": "the exceptions leave no time at which this would come; remove one of them",
    "too_many_parts": "a schedule holds at most {limit} rules or times; split it into two reminders",
    "too_many_exceptions": "a schedule holds at most {limit} exceptions and extra dates; use a range or a rule",
    "too_many_warnings": "a schedule holds at most {limit} warnings; remove some",
    "no_parts": "a schedule of several times needs at least one; give a time",
    "bad_part": "a time with warnings, or a repeat from completion, cannot be joined to others; add it by itself",
    "bad_exception": "{value} is not an exception; give weekdays, dates, hours, holidays or one occurrence",
    "exception_on_one_shot": "a reminder that occurs once takes no exception; move it, or make it repeat",
    "hours_on_dates": "this reminder has no clock time, so no hours can be left out; give it a time first",
    "no_such_occurrence": "this reminder does not come at {time}; name one of its times",
    "bad_length": "{value} is not a length of time; write it like 30m, 2h, 3d, 2w or 1mo, up to 10 years",
    "hours_ahead_of_date": (
        "a date with no clock time can only be warned of in days; write 1d, or give the event a time"
    ),
    "ahead_after_done": "a repeat from completion takes no warnings; use one or the other",
    "count_after_done": "a repeat from completion takes no count; give it an end date instead",
    "bad_shift": "{value} is not a shift; move before or after, by at most {limit} of the chosen days",
    "shift_on_interval": "an interval shorter than a day cannot move to another day; leave those days out instead",
    # Cautions.
    "caution_no_holidays": (
        "China's days off for {year} are not announced yet, so only the holidays fixed by law are known; once they "
        "are, upgrade the holidays package."
    ),
    "caution_warning_passed": "The time for a warning has already passed, so that one will not come.",
    "caution_skipped": (
        "On {date} the clocks in {zone} jump from {old} to {new}, so what falls between is skipped; "
        "set on_gap to shift to get it at {new} instead."
    ),
    "caution_shifted": "On {date} the clocks in {zone} jump from {old} to {new}, so what falls between comes at {new}.",
    "caution_overlap": (
        "On {date} the clocks in {zone} go back from {old} to {new}; "
        "a time that comes twice is used only the first time."
    ),
    "caution_drift": (
        "On {date} the clocks in {zone} change from {old} to {new}, and an interval does not follow them; "
        "a daily or weekly schedule keeps its clock time."
    ),
    "caution_no_table": (
        "China's holidays for {year} are not known yet, so its working days are taken as Monday to Friday; "
        "once they are announced, upgrade the holidays package."
    ),
    "caution_short_months": "Months with no day {day} are skipped; to include them, ask for the last day of the month.",
    "caution_leap_day": "February has a day {day} only in leap years, so other years are skipped.",
    "caution_lunar_30": (
        "About half of all lunar months have no day 30 and are skipped; to include them, ask for the last day."
    ),
    # Moments. Entries with bars are lists.
    "short_weekday_names": "Mon|Tue|Wed|Thu|Fri|Sat|Sun",
    "dated": "{weekday} {date}",
    "now": "now",
    "ahead": "in {duration}",
    "ago": "{duration} ago",
    "one_day": "{n} day",
    "days": "{n} days",
    "hours": "{n} h",
    "minutes": "{n} min",
    "seconds": "{n} s",
    # Descriptions.
    "weekday_names": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    "month_names": "January|February|March|April|May|June|July|August|September|October|November|December",
    "lunar_month_names": "1|2|3|4|5|6|7|8|9|10|11|12",
    "lunar_day_names": "1|2|3|4|5|6|7|8|9|10|11|12|13|14|15|16|17|18|19|20|21|22|23|24|25|26|27|28|29|30",
    "ordinals": "{n}th|{n}st|{n}nd|{n}rd",
    "comma": ", ",
    "clause_comma": ", ",
    "and": "{some} and {last}",
    "or": "{some} or {last}",
    "as_well_as": "{some} and {last}",
    "range": "{first} to {last}",
    "last": "the last",
    "nth": "the {nth}",
    "nth_last": "the {nth}-last",
    "last_day": "the last day",
    "nth_day": "the {nth} day",
    "nth_last_day": "the {nth}-last day",
    "month_day": "the {nth}",
    "nth_weekday": "{position} {weekday}",
    "nth_week": "{position} week of the year",
    "monday_to_friday": "weekday",
    "once": "once, {time}",
    "every_n_seconds": "every {n} seconds",
    "every_minute": "every minute",
    "every_n_minutes": "every {n} minutes",
    "every_hour": "every hour",
    "every_n_hours": "every {n} hours",
    "every_day": "every day",
    "every_n_days": "every {n} days",
    "every_week": "every week",
    "every_n_weeks": "every {n} weeks",
    "every_month": "every month",
    "every_n_months": "every {n} months",
    "every_year": "every year",
    "every_n_years": "every {n} years",
    "every_workday": "every Chinese working day",
    "every_weekday": "every {weekdays}",
    "each_weekday": "each {weekdays}",
    "weeks_on": "{period} on {weekdays}",
    "period_on": "{period} on {days}",
    "periods_on": "{period} on {days}",
    "of_months": "{days} of {months}",
    "of_each_month": "{days} of each month",
    "lunar_day": "day {name}",
    "lunar_monthly": "every lunar month on {day}",
    "lunar_yearly": "every year on {day} of lunar month {month}",
    "days_at": "{days} at {clocks}",
    "from_to": "{period} from {first} to {last}",
    "hourly_at": "every hour at minute {minutes}",
    "minutes_of_hours": "at minute {minutes} of hour {hours}",
    "only_on": "only on {days}",
    "only_in": "only in {span}",
    "only_hours": "only in hour {hours}",
    "only_minutes": "at minute {minutes}",
    "only_workdays": "only on Chinese working days",
    "only_positions": "only {positions} of these {period}",
    "starting": "starting {time}",
    "times": "{n} times",
    "until": "until {time}",
    "semicolon": "; ",
    "one_month": "1 month",
    "months": "{n} months",
    "after_done": "{length} after each time it is done",
    "after_done_at": "{length} after each time it is done, at {clock}",
    "except": "except {what}",
    "also": "also {what}",
    "and_more": "{n} more",
    "and_earlier": "{n} earlier",
    "weekends": "weekends",
    "holidays": "Chinese public holidays",
    "both": "{one} {other}",
    "in_months": "in {months}",
    "hours_between": "from {first} to {last}",
    "workday": "Chinese working day",
    "or_before": "or the last {day} before if it is not one",
    "or_after": "or the next {day} if it is not one",
    "step_before": "moved to the last {day} before that",
    "step_after": "moved to the first {day} after that",
    "steps_before": "moved to the {nth} {day} before that",
    "steps_after": "moved to the {nth} {day} after that",
    "days_before": "moved {length} earlier",
    "days_after": "moved {length} later",
    "warned": "with a reminder {when}",
    "length_before": "{length} before",
    "length_after": "{length} after",
    "on_the_day": "on the day",
    "at_the_time": "at the time",
    "at_clock": "{when} at {clock}",
    "last_weekday": "the last weekday",
}
