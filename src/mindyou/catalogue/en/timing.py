SENTENCES = {
    "bad_on_gap": "on_gap must be skip or shift",
    "bound_needs_time": "a reminder bound to a conversation needs a time, and none was found in the text",
    "in_gap": "{words} does not exist in {zone}, because the clocks go forward then; choose another "
    "time, or set on_gap to shift",
    "rrule_zone": "to move this schedule to another zone, give its time or rule again with the zone",
    "several": "give one way of saying when, not several ({names})",
    "unreadable": "cannot read {words} as a time; try words such as 'tomorrow 9am', 'in 30 minutes' or "
    "'every Monday at 9'",
    "weekdays_alone": "weekdays needs a daily time to go with it",
}
