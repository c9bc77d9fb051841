"""Merging a draft of the reminder form with edits that were made elsewhere, field by field.

Each function takes the form as it was loaded (`original`), as the person has it (`draft`), and as it would be loaded
now (`current`).
"""

from typing import NamedTuple

from mindyou.web.page.reminder_form import FIELDS, ReminderForm

_SETS = ("weekdays", "channels")
_RULE_FIELDS = {name for names in FIELDS.values() for name in names}
_SCHEDULE_FIELDS = {"kind", "zone", "ahead", "after_done", "exceptions", *_RULE_FIELDS}


class Difference(NamedTuple):
    """A field that was changed elsewhere."""

    field: str
    was: object
    now: object
    is_overruled: bool
    """The draft changes it too, and would win."""


def merged(original: ReminderForm, draft: ReminderForm, current: ReminderForm) -> ReminderForm:
    """Return the form with both sides' changes. Where both changed a field, the draft wins. Sets merge by member."""
    mine, values = _changed(original, draft), draft.model_dump()
    for name in _changed_elsewhere(original, current):
        was, ours, theirs = (getattr(form, name) for form in (original, draft, current))
        if name in _SETS:
            values[name] = tuple(
                each for each in dict.fromkeys((*theirs, *ours)) if each not in was or (each in ours and each in theirs)
            )
        elif name not in mine:
            values[name] = theirs
    if not mine.intersection(FIELDS[draft.kind]).issubset(FIELDS[current.kind]):
        # Their kind of schedule has no place for what the draft changes.
        values["kind"] = draft.kind
    return ReminderForm(**values)


def differences(original: ReminderForm, draft: ReminderForm, current: ReminderForm) -> list[Difference]:
    """Return what was changed elsewhere. The schedule's fields are shown as one, `summary`."""
    theirs, result = _changed_elsewhere(original, current), merged(original, draft, current)
    overruled = {name for name in theirs if name not in _SETS and getattr(result, name) != getattr(current, name)}
    if theirs & _SCHEDULE_FIELDS:
        theirs.add("summary")
    if overruled & _SCHEDULE_FIELDS or ("summary" in theirs and draft.kind == "words" and draft.words):
        overruled.add("summary")
    shown = [name for name in ReminderForm.model_fields if name in theirs - _SCHEDULE_FIELDS]
    return [Difference(name, getattr(original, name), getattr(current, name), name in overruled) for name in shown]


def _changed_elsewhere(original: ReminderForm, current: ReminderForm) -> set[str]:
    """Fields that the present schedule does not use hold only defaults, so they are left out."""
    unused = _RULE_FIELDS.difference(FIELDS[current.kind]) | ({"zone"} if current.kind == "none" else set())
    return _changed(original, current) - unused


def _changed(old: ReminderForm, new: ReminderForm) -> set[str]:
    def value(form: ReminderForm, name: str) -> object:
        return set(getattr(form, name)) if name in _SETS else getattr(form, name)

    return {name for name in ReminderForm.model_fields if value(old, name) != value(new, name)}
