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
}
