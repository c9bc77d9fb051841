"""English word tables. A key holds words that mean the same; `_` is a space."""

from mindyou.language.times import parts as p
from mindyou.language.times.parts import Clock, Parts, Period, Span
from mindyou.language.times.patterns import Table, table


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, object]:
    return table({group.replace("/", " "): first + step * index for index, group in enumerate(words.split())})


TABLES: dict[str, Table] = {
    "ones": _numbered("one two three four five six seven eight nine"),
    "teens": _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10),
    "tens": _numbered("twenty thirty forty/fourty fifty sixty seventy eighty ninety", 20, 10),
    "ordinal_word": {
        **_numbered(
            "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
            "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
        ),
        "thirtieth": 30,
    },
    "amount_word": table(
        {
            "a an another": 1,
            "a_couple a_couple_of couple couple_of a_pair_of": 2,
            "a_dozen": 12,
            "half half_a half_an a_half half_of_an one_half": 0.5,
            "a_quarter a_quarter_of_an quarter_of_an quarter quarter_an one_quarter_of_an": 0.25,
            "three_quarters_of_an three-quarters_of_an three_quarter": 0.75,
        }
    ),
    "unit": table(
        {
            "second seconds": p.SECOND,
            "minute minutes": p.MINUTE,
            "hour hours": p.HOUR,
            "day days": p.DAY,
            "week weeks": p.WEEK,
            "fortnight fortnights": Span(days=14),
            "month months mo mos mth mths mons": p.MONTH,
            "quarter quarters qtr": p.QUARTER,
            "year years yr yrs y": p.YEAR,
            "decade decades": Span(months=120),
            "business_day business_days working_day working_days workday workdays work_day work_days weekday "
            "weekdays": p.WORKDAY,
        }
    ),
    "month": _numbered(
        "january/jan/jan. february/feb/feb./febuary march/mar/mar. april/apr/apr. may june/jun/jun. july/jul/jul. "
        "august/aug/aug. september/sep/sep./sept/sept. october/oct/oct. november/nov/nov. december/dec/dec."
    ),
    "weekday": _numbered(
        "monday/mon/mon. tuesday/tue/tue./tues/tues. wednesday/wed/wed./weds/wensday/wednsday "
        "thursday/thu/thu./thur/thur./thurs/thurs. friday/fri/fri. saturday/sat/sat. sunday/sun/sun."
    ),
    "quarter_start": _numbered("q1 q2 q3 q4", 1, 3),
    "plural_weekday": _numbered("mondays tuesdays wednesdays thursdays fridays saturdays sundays"),
    "also_a_word": table("sat sun wed mon weds may march mar august jan april june"),
    "working_day": table("weekday week_day workday work_day working_day business_day"),
    "working_days": table("weekdays week_days workdays work_days working_days business_days"),
    "day_word": table(
        {
            "today tdy later_today": 0,
            "tomorrow tmr tmrw tmw tomorow tommorow tommorrow tomoro 2moro 2morrow the_next_day next_day "
            "the_following_day": 1,
            "the_day_after_tomorrow day_after_tomorrow after_tomorrow overmorrow": 2,
            "yesterday": -1,
            "the_day_before_yesterday day_before_yesterday": -2,
        }
    ),
    "ahead": table(
        {
            "this the_current current this_current the_present": 0,
            "next the_next nxt the_following following the_coming coming this_coming the_upcoming upcoming": 1,
            "last previous the_previous": -1,
        }
    ),
    "period": table(
        {
            "morning morn forenoon": p.AM,
            "early_morning first_thing first_thing_in_the_morning": p.EARLY_MORNING,
            "mid-morning mid_morning midmorning late_morning": Period(9, 12, 10),
            "lunchtime lunch_time": p.MIDDAY,
            "afternoon arvo mid-afternoon mid_afternoon midafternoon early_afternoon": p.AFTERNOON,
            "late_afternoon eod cob end_of_day end_of_the_day close_of_business end_of_business": p.CLOSE_OF_DAY,
            "early_evening dinner_time dinnertime": p.DUSK,
            "evening": p.EVENING,
            "night nite": p.NIGHT,
            "late_night late_evening late_at_night": p.LATE_NIGHT,
        }
    ),
    "plural_period": {"mornings": p.AM, "afternoons": p.AFTERNOON, "evenings": p.EVENING, "nights": p.NIGHT},
    "named_clock": table(
        {
            "noon noonish midday mid-day mid_day noontime high_noon": Clock(12, period=p.MIDDAY),
            "midnight mid-night mid_night": Clock(12, period=p.MIDNIGHT),
        }
    ),
    "frequency": table(
        {
            "hourly": Parts(repeats=True, step=3600),
            "half-hourly half_hourly": Parts(repeats=True, step=1800),
            "daily everyday": Parts(repeats=True, cycle=p.DAY),
            "nightly": Parts(repeats=True, period=p.NIGHT),
            "weekly": Parts(repeats=True, cycle=p.WEEK),
            "fortnightly": Parts(repeats=True, cycle=Span(days=14)),
            "biweekly bi-weekly": Parts(repeats=True, cycle=Span(days=14), guesses=("times.every_second",)),
            "monthly": Parts(repeats=True, cycle=p.MONTH),
            "bimonthly bi-monthly": Parts(repeats=True, cycle=Span(months=2), guesses=("times.every_second",)),
            "quarterly": Parts(repeats=True, quarters=True),
            "yearly annually": Parts(repeats=True, cycle=p.YEAR),
        }
    ),
    "times_word": {"once": 1, "twice": 2, "thrice": 3},
    "festival": table(
        {
            "new_year new_years new_year's new_years_day new_year's_day new_year_day": "new_year",
            "new_years_eve new_year's_eve new_year_eve nye": "new_years_eve",
            "valentine's valentines valentine's_day valentines_day valentine_day": "valentine",
            "women's_day womens_day international_women's_day": "women",
            "st_patrick's_day st._patrick's_day st_patricks_day saint_patrick's_day st_paddy's_day": "st_patrick",
            "april_fools april_fools_day april_fool's_day april_fools'_day": "april_fool",
            "earth_day": "earth",
            "may_day labour_day international_workers'_day": "may_day",
            "cinco_de_mayo": "cinco_de_mayo",
            "juneteenth": "juneteenth",
            "independence_day": "us_independence",
            "halloween hallowe'en": "halloween",
            "veterans_day veteran's_day remembrance_day": "eleventh_of_november",
            "christmas_eve xmas_eve": "christmas_eve",
            "christmas xmas christmas_day xmas_day": "christmas",
            "boxing_day": "boxing",
            "epiphany": "epiphany",
            "pi_day": "fourteenth_of_march",
            "flag_day": "us_flag",
            "canada_day": "first_of_july",
            "bastille_day": "bastille",
            "all_saints_day all_saints'_day": "all_saints",
            "bonfire_night guy_fawkes_night guy_fawkes_day": "bonfire",
            "holy_saturday easter_eve": "holy_saturday",
            "whit_monday": "whit_monday",
            "trinity_sunday": "trinity",
            "corpus_christi": "corpus_christi",
            "groundhog_day": "groundhog",
            "mlk_day martin_luther_king_day martin_luther_king_jr._day martin_luther_king_jr_day": "king",
            "presidents_day president's_day presidents'_day": "presidents",
            "mother's_day mothers_day mothers'_day": "mother",
            "memorial_day": "memorial",
            "father's_day fathers_day fathers'_day": "father",
            "labor_day": "us_labor",
            "columbus_day indigenous_peoples_day": "columbus",
            "thanksgiving thanksgiving_day": "thanksgiving",
            "black_friday": "black_friday",
            "cyber_monday": "cyber_monday",
            "mardi_gras shrove_tuesday pancake_day": "shrove_tuesday",
            "ash_wednesday": "ash_wednesday",
            "palm_sunday": "palm_sunday",
            "maundy_thursday": "maundy_thursday",
            "good_friday": "good_friday",
            "easter easter_sunday easter_day": "easter",
            "easter_monday": "easter_monday",
            "ascension_day": "ascension",
            "pentecost whit_sunday": "pentecost",
            "chinese_new_year lunar_new_year chinese_new_year's_day lunar_new_year's_day spring_festival "
            "chinese_new_years_day lunar_new_years_day": "spring",
            "chinese_new_year's_eve lunar_new_year's_eve chinese_new_years_eve lunar_new_years_eve": "spring_eve",
            "lantern_festival": "lantern",
            "qingming qingming_festival tomb_sweeping_day": "清明",
            "dragon_boat_festival": "dragon_boat",
            "mid-autumn_festival mid_autumn_festival moon_festival mid-autumn": "mid_autumn",
        }
    ),
    "zone_letters": table(
        {
            "et est edt eastern": "America/New_York",
            "ct cdt central": "America/Chicago",
            "cst": "CST",
            "mt mst mdt": "America/Denver",
            "pt pst pdt pacific": "America/Los_Angeles",
            "akst akdt": "America/Anchorage",
            "hst": "Pacific/Honolulu",
            "bst": "Europe/London",
            "cet cest": "Europe/Paris",
            "eet eest": "Europe/Athens",
            "msk": "Europe/Moscow",
            "ist": "Asia/Kolkata",
            "sgt": "Asia/Singapore",
            "hkt": "Asia/Hong_Kong",
            "jst": "Asia/Tokyo",
            "kst": "Asia/Seoul",
            "aest aedt": "Australia/Sydney",
            "nzst nzdt": "Pacific/Auckland",
        }
    ),
    "place": table(
        {
            "eastern us_eastern new_york ny nyc east_coast boston toronto": "America/New_York",
            "central us_central chicago": "America/Chicago",
            "mountain denver": "America/Denver",
            "pacific us_pacific la los_angeles san_francisco sf seattle california west_coast "
            "vancouver": "America/Los_Angeles",
            "london uk british": "Europe/London",
            "paris central_european amsterdam madrid rome": "Europe/Paris",
            "berlin german": "Europe/Berlin",
            "moscow": "Europe/Moscow",
            "dubai": "Asia/Dubai",
            "india indian delhi mumbai bangalore": "Asia/Kolkata",
            "beijing china shanghai": "Asia/Shanghai",
            "hong_kong": "Asia/Hong_Kong",
            "taipei taiwan": "Asia/Taipei",
            "singapore": "Asia/Singapore",
            "tokyo japan": "Asia/Tokyo",
            "seoul korea": "Asia/Seoul",
            "sydney melbourne": "Australia/Sydney",
        }
    ),
    "vague": table(
        "in_a_bit in_a_while in_a_little_while in_a_little_bit in_a_moment later_on sometime_soon some_time_soon "
        "someday some_day one_of_these_days sometime_later at_some_point every_now_and_then every_so_often "
        "from_time_to_time"
    ),
    "few": table("a_few few several some many"),
    "routine": table("work school class breakfast lunch dinner supper bed"),
    "lead": table({"at on by @ at_about at_around around": True, "for sometime some_time": False}),
    "joiner": table(", - @ at on of in for the by around sometime"),
    "trailer": table("sharp ish -ish or_so exactly on_the_dot local_time my_time at_the_latest"),
    "cue": table("remind_me remind_us ping_me nudge_me alert_me notify_me wake_me wake_me_up"),
    "set_phrase": table(
        "good_morning good_afternoon good_evening good_night game_night movie_night date_night quiz_night trivia_night "
        "poker_night parent_evening parents_evening parents'_evening coffee_morning"
    ),
    "modifier": table(
        "before after until till til past next last previous every each other ago or not but between from since half "
        "quarter early earlier late later prior within am pm o'clock plus minus time through thru ides and_a_half week "
        "fortnight"
    ),
    "exception": table("except excluding unless any_day other_than apart_from but_not skip skipping"),
    "counted": table(
        "% percent point points times x of different more other items files lines people places things tests "
        "st nd rd th k kb mb gb ms px fps rpm mph dollars bucks cents degrees stars cup cups inch inches mile miles "
        "second seconds sec secs minute minutes min mins hour hours hr hrs day days week weeks month months year years"
    ),
    "function_word": table(
        "to that about and or so for on at in of if when please pls i i'm i'll we you my the a it is with but then "
        "remind ping tell let nudge alert notify wake don't dont do can could would will make set send give "
        "today tomorrow tonight tmr tmrw this next every each daily everyday sharp ish from until till starting "
        "except between during thanks"
    ),
}

TELLING = frozenset(
    {"today", "tomorrow", "tmr", "tmrw", "tonight", "noon", "midnight", "eod", "daily", "weekly", "hourly", "every"}
    | {word for name in ("unit", "month", "weekday", "plural_weekday", "zone_letters") for word in TABLES[name]}
    | {"remind", "ping", "at", "in", "morning", "afternoon", "evening", "christmas", "weekend", "weekdays"}
)
"""Without one of these, the English in a Chinese text is not searched for times."""
