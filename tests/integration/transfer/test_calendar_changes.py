"""A second import follows what has changed in the calendar, and leaves alone what the user has changed."""

from datetime import timedelta

import pytest

from mindyou.store import reminders
from tests.support.calendars import calendar, item, series
from tests.support.clock import shanghai

UID = "UID:an-appointment-at-the-dentist@example.org"
FRIDAY = calendar(item(UID, "DTSTART:20270108T150000", "SEQUENCE:1"))
WEDNESDAY = calendar(item(UID, "DTSTART:20270106T110000", "SEQUENCE:2"))
DAILY = (UID, "DTSTART:20270101T110000", "RRULE:FREQ=DAILY")


@pytest.mark.parametrize("uid", [UID, "UID:q"])
def test_a_moved_event_moves_its_reminder(uid, bring, stored):
    bring(FRIDAY.replace(UID, uid), name="first.ics")
    assert bring(WEDNESDAY.replace(UID, uid), name="second.ics", dry_run=True).updated == 1
    assert stored()[0].next_at == shanghai("2027-01-08 15:00")
    report = bring(WEDNESDAY.replace(UID, uid), name="second.ics")
    assert (report.reminders, report.updated, report.present) == (0, 1, 0)
    assert bring(FRIDAY.replace(UID, uid), name="first.ics").present == 1
    assert [(each.id, each.next_at) for each in stored()] == [(1, shanghai("2027-01-06 11:00"))]


def test_a_short_uid_in_another_file_is_another_event(bring, stored):
    for day in ("20270701", "20270801"):
        bring(calendar(item("UID:1", f"DTSTART:{day}")), name=f"{day}.ics")
    assert len(stored()) == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda engine: engine.edit(1, text="the dentist, with my card"),
        lambda engine: engine.edit(1, when="2027-01-08 14:00"),
        lambda engine: engine.cancel(1),
    ],
    ids=["text", "time", "cancelled"],
)
def test_the_users_own_change_stands_and_the_difference_is_said(change, bring, engine, stored):
    bring(FRIDAY)
    change(engine)
    before = stored()
    assert bring(FRIDAY).notes == []
    (note,) = bring(WEDNESDAY).notes
    assert "reminder 1 stays as it is" in note.say("en")
    assert stored() == before


def test_a_star_and_a_pause_are_kept_and_do_not_stop_it_following(bring, engine, stored):
    bring(FRIDAY)
    engine.edit(1, important=True)
    engine.pause(1)
    bring(WEDNESDAY)
    assert [(each.important, each.status, each.scheduled_at) for each in stored()] == [
        (True, "paused", shanghai("2027-01-06 11:00"))
    ]


def test_it_is_cancelled_and_reinstated_with_the_event(bring, stored):
    bring(FRIDAY)
    bring(FRIDAY.replace("SEQUENCE:1", "SEQUENCE:2\nSTATUS:CANCELLED"))
    assert [(each.status, each.next_at) for each in stored()] == [("cancelled", None)]
    bring(FRIDAY.replace("SEQUENCE:1", "SEQUENCE:3"))
    assert [(each.status, each.next_at) for each in stored()] == [("active", shanghai("2027-01-08 15:00"))]


def test_an_event_that_was_over_comes_back_when_it_is_put_off(bring, stored):
    bring(calendar(item(UID, "DTSTART:20270101T150000")))
    bring(FRIDAY)
    assert [(each.status, each.next_at) for each in stored()] == [("active", shanghai("2027-01-08 15:00"))]


def test_a_series_follows_after_an_occurrence_was_done(bring, engine, stored, clock):
    bring(calendar(item(*DAILY)))
    clock.advance(hours=2)
    engine.done(1)
    bring(calendar(item(*DAILY, "EXDATE:20270105T110000")))
    assert series(stored()[0], 2) == [shanghai("2027-01-06 11:00"), shanghai("2027-01-07 11:00")]
    assert stored()[0].due_since is None


def test_an_occurrence_that_rejoins_its_series_comes_once(bring, stored):
    moved = (UID, "RECURRENCE-ID:20270104T110000", "DTSTART:20270104T150000")
    bring(calendar(item(*DAILY), item(*moved, summary="with a guest")))
    bring(calendar(item(*DAILY), item(*moved)))
    assert [each.next_at for each in stored()] == [shanghai("15:00"), None]


def test_what_an_earlier_release_imported_follows_too(bring, runtime, stored):
    bring(FRIDAY)
    scope = runtime.scope()
    with scope.db.transaction(scope.owner):
        reminders.update(scope.db, [(stored()[0], stored()[0]._replace(source_version=None))])
    assert (bring(FRIDAY).present, bring(WEDNESDAY).updated) == (1, 1)
    assert stored()[0].next_at - shanghai("2027-01-06 11:00") == timedelta()
