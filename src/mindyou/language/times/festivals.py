"""The days on which festivals fall. Each language's table gives their names."""

from datetime import date, timedelta

from mindyou.language.times.parts import Parts


def _on(month: int, day: int, *, lunar: bool = False) -> Parts:
    return Parts(months=(month,), days=(day,), lunar=lunar)


def _nth(month: int, nth: int, weekday: int) -> Parts:
    return Parts(months=(month,), nth=(nth,), weekdays=(weekday,))


_FIXED = {
    "new_year": (1, 1),
    "epiphany": (1, 6),
    "groundhog": (2, 2),
    "valentine": (2, 14),
    "women": (3, 8),
    "arbor": (3, 12),
    "fourteenth_of_march": (3, 14),
    "consumer": (3, 15),
    "st_patrick": (3, 17),
    "april_fool": (4, 1),
    "earth": (4, 22),
    "book": (4, 23),
    "may_day": (5, 1),
    "youth": (5, 4),
    "cinco_de_mayo": (5, 5),
    "nurse": (5, 12),
    "children": (6, 1),
    "environment": (6, 5),
    "us_flag": (6, 14),
    "juneteenth": (6, 19),
    "first_of_july": (7, 1),
    "bastille": (7, 14),
    "us_independence": (7, 4),
    "army": (8, 1),
    "teacher": (9, 10),
    "national": (10, 1),
    "halloween": (10, 31),
    "all_saints": (11, 1),
    "bonfire": (11, 5),
    "journalist": (11, 8),
    "eleventh_of_november": (11, 11),
    "twelfth_of_december": (12, 12),
    "christmas_eve": (12, 24),
    "christmas": (12, 25),
    "boxing": (12, 26),
    "new_years_eve": (12, 31),
}
_LUNAR = {
    "spring": (1, 1),
    "lantern": (1, 15),
    "dragon_head": (2, 2),
    "dragon_boat": (5, 5),
    "qixi": (7, 7),
    "ghost": (7, 15),
    "mid_autumn": (8, 15),
    "double_ninth": (9, 9),
    "winter_clothes": (10, 1),
    "lower_prime": (10, 15),
    "laba": (12, 8),
    "little_new_year": (12, 23),
    "spring_eve": (12, -1),
}
# Month, which one, weekday.
_NTH_WEEKDAY = {
    "king": (1, 3, 1),
    "presidents": (2, 3, 1),
    "mother": (5, 2, 7),
    "memorial": (5, -1, 1),
    "father": (6, 3, 7),
    "us_labor": (9, 1, 1),
    "columbus": (10, 2, 1),
    "thanksgiving": (11, 4, 4),
}
_AFTER_THANKSGIVING = {"black_friday": 1, "cyber_monday": 4}
_AFTER_EASTER = {
    "shrove_tuesday": -47,
    "ash_wednesday": -46,
    "palm_sunday": -7,
    "maundy_thursday": -3,
    "good_friday": -2,
    "holy_saturday": -1,
    "easter": 0,
    "easter_monday": 1,
    "ascension": 39,
    "pentecost": 49,
    "whit_monday": 50,
    "trinity": 56,
    "corpus_christi": 60,
}


def as_rule(festival: str) -> Parts | None:
    """The festival in words that a schedule can repeat, if it has any."""
    if festival in _NTH_WEEKDAY:
        return _nth(*_NTH_WEEKDAY[festival])
    if festival in _LUNAR:
        return _on(*_LUNAR[festival], lunar=True)
    return _on(*_FIXED[festival]) if festival in _FIXED else None


def movable(festival: str, year: int) -> date:
    """A festival that has no rule: it follows Thanksgiving or Easter, or is a solar term."""
    if festival in _AFTER_THANKSGIVING:
        earliest = date(year, 11, 22)
        return earliest + timedelta((4 - earliest.isoweekday()) % 7 + _AFTER_THANKSGIVING[festival])
    if festival in _AFTER_EASTER:
        from dateutil.easter import easter

        return easter(year) + timedelta(_AFTER_EASTER[festival])
    from mindyou.schedule.lunar import solar_term

    return solar_term(year, festival)
