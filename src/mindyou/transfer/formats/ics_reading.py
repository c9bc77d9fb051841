"""Importing iCalendar events and to-dos. A past event has ended, and a past to-do is overdue."""

import json
import os
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import NoReturn, overload

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.limits import TEXT_CHARACTERS, TITLE_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.model.text import clean, one_line, shorten
from mindyou.schedule import arguments, occurrences
from mindyou.schedule.cautions import cautions
from mindyou.transfer import following, import_reminders
from mindyou.transfer.following import Version
from mindyou.transfer.formats import native
from mindyou.transfer.formats.ics_parser import LARGEST_COMPONENT_BYTES, Calendar, Component, Zones
from mindyou.transfer.formats.ics_times import Override, Plan, Times
from mindyou.transfer.formats.native_models import ScheduleV2
from mindyou.transfer.records import Record, bad_value
from mindyou.transfer.rows import IncomingReminder, Row, Source, Twin, fingerprint, label, origin_of

UID_SUFFIX = "@mindyou"
PAUSED = "X-MINDYOU-PAUSED"
SCHEDULE = "X-MINDYOU-SCHEDULE"
"""The exact schedule, as JSON, with the occurrence that it has reached and a `timing_fingerprint`."""

_STATUSES = {
    **dict.fromkeys(("needs-action", "in-process", "confirmed", "tentative"), "active"),
    **dict.fromkeys(("cancelled", "canceled"), "cancelled"),
    "completed": "done",
}
# Hand-made files number their items, so a UID shorter than this may be another file's too.
_UNIQUE_UID_CHARACTERS = 20
_IMPORTANT = ("1", "2", "3", "4")
_TIMING = ("DTSTART", "DUE", "RRULE", "RDATE", "EXDATE")
_WORDS = ("SUMMARY", "DESCRIPTION", "LOCATION")
# An edit changes these whether or not it changes anything that is imported.
_STAMPS = ("SEQUENCE", "LAST-MODIFIED", "CREATED")
_LONG_AGO = datetime(1700, 1, 1, tzinfo=UTC)

_ZONE = re.compile(rb"^BEGIN\W+VTIMEZONE", re.IGNORECASE | re.MULTILINE)
_UID = re.compile(rb"^UID\b", re.IGNORECASE | re.MULTILINE)
_RECURRENCE_ID = re.compile(rb"^RECURRENCE-ID\b", re.IGNORECASE | re.MULTILINE)


def read(scope: Scope, path: str, data: bytes) -> Source:
    """`data` is UTF-8 with `\\n` line ends."""
    return Source(path, _Rows(scope, path, Calendar(data, path)))


def timing_fingerprint(item: Component) -> str:
    """A fingerprint of what other calendars read of an item's times. It shows whether one has changed them."""
    values = [[each.value.strip() for each in item.properties.get(name, ())] for name in _TIMING]
    return fingerprint(values, [child.text("TRIGGER") for child in item.children])


class _Rows(Sequence[Row]):
    """A calendar's items. Each is parsed only when it is asked for, so a large file costs little beyond its size."""

    def __init__(self, scope: Scope, path: str, calendar: Calendar) -> None:
        self._scope, self._calendar, self._file = scope, calendar, fingerprint(os.path.abspath(path))[:8]
        self._items = array("I")
        self._overrides: dict[str, list[int]] = defaultdict(list)
        definitions = {}
        for index in range(len(calendar)):
            if calendar.has(index, _ZONE) and (definition := calendar.part(index)).name == "VTIMEZONE":
                definitions[definition.text("TZID")] = index
                continue
            self._items.append(index)
            if calendar.has(index, _RECURRENCE_ID) and (uid := calendar.value(index, _UID)):
                self._overrides[uid].append(index)
        self._zones = Zones(scope, calendar, definitions)
        self._masters: dict[str, int] = {}
        self._repeated: set[int] = set()
        """Items that have the UID and RECURRENCE-ID of an earlier one."""
        self._find_masters_and_repeats()
        self._master = lru_cache(maxsize=8)(calendar.part)

    def __len__(self) -> int:
        return len(self._items) + len(self._calendar.faults)

    @overload
    def __getitem__(self, position: int) -> Row: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Row]: ...
    def __getitem__(self, position: int | slice) -> Row | Sequence[Row]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        position = range(len(self))[position]
        if position >= len(self._items):
            fault = self._calendar.faults[position - len(self._items)]
            return Row(f"VCALENDAR:{fault.line}", partial(_refuse_damaged, fault))
        item = self._calendar.part(index := self._items[position])
        summary = mask(clean(item.text("SUMMARY")[:TEXT_CHARACTERS]))
        return Row(label(f"{item.name}:{item.line}", summary), partial(self._read, index, item, summary))

    def _find_masters_and_repeats(self) -> None:
        seen: set[int] = set()
        for index in self._items:
            uid, occurrence = self._calendar.value(index, _UID), self._calendar.value(index, _RECURRENCE_ID)
            if uid and (key := hash((uid, occurrence))) in seen:
                self._repeated.add(index)
            elif uid:
                seen.add(key)
                if uid in self._overrides and not occurrence:
                    self._masters[uid] = index

    def _read(self, index: int, item: Component, summary: str) -> IncomingReminder:
        scope, uid, is_todo = self._scope, item.text("UID"), item.name == "VTODO"
        _require_sound(item)
        master = self._master(self._masters[uid]) if item.get("RECURRENCE-ID") and uid in self._masters else None
        if master:
            item = _completed_from(master, item)
            summary = summary or mask(clean(item.text("SUMMARY")[:TEXT_CHARACTERS]))
        times = Times(scope, self._zones, item)
        if not is_todo and times.main is None:
            raise MindyouError("invalid_file", "transfer.missing", name="DTSTART")
        changes = self._changes(item) if self._masters.get(uid) == index else []
        plan, first = self._exported(item) or self._planned(times, [each for each, _ in changes], is_todo)
        record = Record({name: item.text(name) for name in ("STATUS", "CREATED", "COMPLETED", PAUSED)})
        origin, title = origin_of(uid.removesuffix(UID_SUFFIX)), shorten(one_line(summary), TITLE_CHARACTERS)
        text = (item.text("DESCRIPTION") or item.text("SUMMARY")) if origin else _text(item, record.notes)
        new = NewReminder(text, title=title or None, until_done=is_todo, important=item.text("PRIORITY") in _IMPORTANT)
        created_at = record.incidental_instant("CREATED", "UTC")
        reminder = import_reminders.plan(scope, new, Reading(plan.schedule, first), created_at)

        is_absorbed = master is not None and self._is_absorbed(master, item)
        status = _status(item, record) if not master or _status(master) == "active" else "cancelled"
        if is_absorbed or plan.is_empty or index in self._calendar.cancelled:
            status = "cancelled"
        reminder = _with_status(scope, status, record, reminder)
        said = fingerprint(_content(item), status, [content for _, content in changes], plan.complete_until)[:12]
        is_short = 0 < len(uid) < _UNIQUE_UID_CHARACTERS
        version = Version(_sequence(item), _modified(item), self._file if is_short else "-", said)
        if changes:
            # A change to one occurrence leaves the series' own stamps as they were.
            version = version._replace(modified=0)
        alias, twin = self._identity(index, item, title, version)
        reminder = following.versioned(reminder._replace(alias=alias), version)
        notes = [*record.notes, *(self._notes(item, plan, master) if reminder.is_open else ())]
        only_follows = is_absorbed or (master is not None and status == "cancelled")
        incoming = IncomingReminder(reminder, (), notes, origin, twin, follows=True, only_follows=only_follows)
        return import_reminders.caught_up(scope, incoming)

    def _planned(self, times: Times, overrides: list[Override], is_todo: bool) -> tuple[Plan, datetime | None]:
        """The plan, and the occurrence to wait for. An event that is over has none, but a to-do is then overdue."""
        plan, now = times.plan(overrides), self._scope.now
        if plan.schedule is None:
            return plan, None
        event = next(occurrences.events(plan.schedule, _LONG_AGO, search_from=now), None) if is_todo else None
        return plan, event if event and event <= now else occurrences.first_if_any(plan.schedule, now)

    def _exported(self, item: Component) -> tuple[Plan, datetime | None] | None:
        """The exact schedule that mindyou wrote, unless another calendar has since changed the item's times."""
        now, written = self._scope.now, item.get(SCHEDULE)
        if written is None or item.text("UID") in self._overrides:
            return None
        try:
            record = Record(json.loads(written.value))
        except (ValueError, RecursionError):
            raise bad_value(SCHEDULE, written.value) from None
        if record.text("timing") != timing_fingerprint(item):
            return None
        schedule = native.checked_schedule(ScheduleV2.parse(record.get("schedule")).restore(Schedule), now)
        reached = arguments.read_instant(record.get("next"))
        keeps_overdue = item.name == "VTODO" or reached > occurrences.counts_from(schedule, now)
        return Plan(schedule), reached if keeps_overdue else occurrences.first_if_any(schedule, now)

    def _changes(self, master: Component) -> list[tuple[Override, str]]:
        """What the items that change single occurrences do to their series, each with a fingerprint.

        One that cannot be read is left out here, and refused in its own row.
        """
        found = []
        for index in self._overrides[master.text("UID")]:
            with suppress(MindyouError, OverflowError):
                item = self._calendar.part(index)
                _require_sound(item)
                item = _completed_from(master, item)
                times, named = Times(self._scope, self._zones, item), item.get("RECURRENCE-ID")
                if named and (original := times.moment("RECURRENCE-ID")):
                    times.plan()
                    stays = self._is_absorbed(master, item) and _status(item) == "active"
                    and_later = stays and named.parameter("RANGE").upper() == "THISANDFUTURE"
                    found.append((Override(original, times.main if stays else None, and_later), _content(item)))
        return found

    def _is_absorbed(self, master: Component, item: Component) -> bool:
        """Whether a changed occurrence stays in its series, because it differs from the rest in its time alone."""
        try:
            _require_sound(master)
            ours, theirs = Times(self._scope, self._zones, item), Times(self._scope, self._zones, master)
            if not (ours.main and theirs.main and item.name == master.name):
                return False
            same_alarms = ours.warnings([]) == theirs.warnings([])
        except (MindyouError, OverflowError):
            return False
        same_words = all(item.text(name) == master.text(name) for name in (*_WORDS, "PRIORITY"))
        return same_words and same_alarms and ours.main.all_day == theirs.main.all_day

    def _identity(self, index: int, item: Component, title: str, version: Version) -> tuple[str, Twin | None]:
        """Its alias. A short UID is trusted only with the same title, and in the same file or a later SEQUENCE."""
        uid, occurrence = item.text("UID"), item.text("RECURRENCE-ID")
        by_content = f"ics:{fingerprint(uid, occurrence, title, item.text('DTSTART'), item.text('DUE'))}"
        if not uid or index in self._repeated:
            return by_content, None
        if len(uid) >= _UNIQUE_UID_CHARACTERS:
            return f"ics:{fingerprint(uid, occurrence)}", None

        def is_same(holder: Reminder) -> bool:
            old = following.version_of(holder)
            return bool(
                old and (old.said == version.said or old.file == version.file or old.sequence != version.sequence)
            )

        return f"ics:{fingerprint(uid, occurrence, title)}", Twin(is_same, by_content)

    def _notes(self, item: Component, plan: Plan, master: Component | None) -> Iterator[Phrase]:
        yield from plan.notes
        if plan.schedule and plan.schedule.repeats:
            yield from cautions(plan.schedule, self._scope.now)
        if (named := item.get("RECURRENCE-ID")) and master is None:
            yield phrase("transfer.ics_override", date=label(named.value))
        elif named and named.parameter("RANGE"):
            yield phrase("transfer.ics_one_occurrence")


def _completed_from(master: Component, item: Component) -> Component:
    """A changed occurrence should be whole, but some programs write only what differs."""
    inherited = {
        name: master.properties[name] for name in _WORDS if name in master.properties and not item.get("SUMMARY")
    }
    if not item.get("DTSTART") and not item.get("DUE"):
        inherited["DTSTART"] = [each._replace(name="DTSTART") for each in item.properties["RECURRENCE-ID"]]
    return replace(
        item,
        properties=inherited | item.properties,
        children=item.children or (master.children if "SUMMARY" in inherited else []),
    )


def _content(item: Component) -> str:
    def values(component: Component) -> list[object]:
        kept = sorted(name for name in component.properties if name not in _STAMPS)
        return [(name, each.parameter("TZID"), each.value) for name in kept for each in component.properties[name]]

    return fingerprint(
        values(item), [(each.text("TRIGGER"), each.text("REPEAT"), each.text("ACTION")) for each in item.children]
    )


def _sequence(item: Component) -> int:
    return int(written) if re.fullmatch("[0-9]{1,12}", written := item.text("SEQUENCE")) else 0


def _modified(item: Component) -> int:
    """As its digits, which sort as the times do."""
    written = item.text("LAST-MODIFIED").upper()
    return int(written[:8] + written[9:15]) if re.fullmatch("[0-9]{8}T[0-9]{6}Z", written) else 0


def _require_sound(item: Component) -> None:
    if item.too_large:
        raise MindyouError("limit_exceeded", "transfer.ics_too_large", limit=LARGEST_COMPONENT_BYTES // 2**20)
    if item.name and item.name not in ("VEVENT", "VTODO"):
        raise MindyouError("invalid_file", "transfer.ics_other_kind")
    for part in filter(_is_damaged, (item, *item.children)):
        _refuse_damaged(part)


def _is_damaged(component: Component) -> bool:
    return component.bad_line is not None or not component.closed


def _refuse_damaged(component: Component) -> NoReturn:
    if component.bad_line:
        raise MindyouError("invalid_file", "transfer.ics_bad_line", line=component.bad_line)
    raise MindyouError("invalid_file", "transfer.ics_unclosed", name=component.name)


def _status(item: Component, record: Record | None = None) -> str:
    """With a `record` of the item, an unknown status is refused."""
    usual = "done" if item.text("COMPLETED") or item.text("PERCENT-COMPLETE") == "100" else "active"
    return record.choice("STATUS", _STATUSES, usual) if record else _STATUSES.get(item.text("STATUS").lower(), usual)


def _with_status(scope: Scope, status: str, record: Record, reminder: Reminder) -> Reminder:
    """Close or pause the reminder as the item says, and end one that has no occurrence left."""
    if status == "done":
        return import_reminders.finished(scope, reminder, "done", record.incidental_instant("COMPLETED", "UTC"))
    if status == "cancelled":
        return import_reminders.finished(scope, reminder, "cancelled")
    if reminder.schedule and reminder.scheduled_at is None:
        return import_reminders.finished(scope, reminder, "ended", reminder.schedule.until or reminder.schedule.start)
    return import_reminders.paused(reminder) if record.flag(PAUSED) else reminder


def _text(item: Component, notes: list[Phrase]) -> str:
    """Join the summary, place and description into the reminder's text."""
    summary, description = item.text("SUMMARY"), item.text("DESCRIPTION")
    lines = [summary, item.text("LOCATION"), description if description != summary else ""]
    # Masked before it is cut, or half of a secret could stay.
    text = mask(clean("\n".join(filter(None, lines))[: 2 * TEXT_CHARACTERS])) if summary or description else ""
    if len(text) > TEXT_CHARACTERS:
        notes.append(phrase("transfer.text_cut", limit=TEXT_CHARACTERS))
    return shorten(text, TEXT_CHARACTERS)
