from datetime import date, timedelta

import pytest

from mindyou import MindyouError
from mindyou.engine import configuring
from mindyou.engine.reminders import actions
from tests.support.chats import ids, turn, wake
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due

TOMORROW = shanghai("2027-01-05 08:00")


@pytest.fixture(params=["recorded", "as the first release stored it"])
def forget(request, runtime):
    """Call it before undoing. The first release kept no record of what an action replaced."""
    return lambda: request.param == "recorded" or runtime.db.run("UPDATE reminders SET undo = NULL")


@pytest.fixture
def pills(engine, runtime, clock):
    """A daily 08:00 whose occurrence of today is open. It is midday."""
    clock.set("07:00")
    reminder = engine.add("take the pills", daily="08:00")
    clock.set("12:00")
    fire_all_due(runtime)
    return reminder.id


def test_snoozed_reminder_that_was_done_and_reopened_fires_at_its_snoozed_time(engine, clock):
    reminder, chat = engine.add("call", at=shanghai("15:00")), engine.conversation("a")
    engine.snooze(reminder.id, "16:00")
    engine.done(reminder.id)
    reopened = engine.reopen(reminder.id)
    assert (reopened.next_at, reopened.due_since) == (shanghai("16:00"), None)
    clock.set("16:00")
    assert ids(wake(chat)) == [reminder.id]


def test_one_shot_that_is_reopened_before_its_time_is_never_due(engine, forget):
    reminder = engine.add("call", at=shanghai("15:00"))
    engine.snooze(reminder.id, "15:00")
    engine.done(reminder.id)
    forget()
    reopened = engine.reopen(reminder.id)
    assert (reopened.next_at, reopened.due_since) == (shanghai("15:00"), None)


def test_occurrence_that_is_snoozed_to_before_its_time_is_due_from_then(engine, runtime, clock):
    reminder = engine.add("call", at=shanghai("15:00"))
    engine.snooze(reminder.id, "10 minutes")
    clock.set("10:10")
    fire_all_due(runtime)
    assert engine.get(reminder.id).due_since == shanghai("10:10")


@pytest.mark.parametrize("steps", [["reopen"], ["pause", "resume"], ["cancel", "reopen"], ["done"]], ids="+".join)
def test_days_that_a_snooze_skipped_can_be_got_back(engine, pills, forget, steps):
    engine.snooze(pills, "in 7 days")
    for step in steps:
        forget()
        after = getattr(engine, step)(pills)
    assert after.next_at == TOMORROW


def test_reopen_undoes_the_latest_snooze_and_then_all(engine, pills):
    for words in ("13:00", "14:00", "15:00"):
        engine.snooze(pills, words)
    assert engine.reopen(pills).next_at == shanghai("14:00")
    assert engine.reopen(pills).due_since == shanghai("08:00")


def test_snooze_of_an_undated_to_do_is_undone_with_its_schedule(engine):
    before = engine.add("file the claim", until_done=True)
    engine.snooze(before.id, "friday")
    after = engine.reopen(before.id)
    assert (after.kind, after.next_at, after.due_since) == (None, None, before.due_since)


def test_cancel_and_reopen_keep_the_open_occurrence_of_a_series(engine, pills):
    engine.cancel(pills)
    reopened = engine.reopen(pills)
    assert (reopened.due_since, reopened.next_at) == (shanghai("08:00"), TOMORROW)
    assert ids(turn(engine.conversation("a"), "hello")) == [pills]


def test_cancel_and_reopen_keep_a_pause(engine, pills):
    engine.pause(pills)
    engine.cancel(pills)
    assert engine.reopen(pills).status == "paused"


def test_new_time_ends_the_snooze_of_a_series_and_says_so(engine, pills):
    engine.snooze(pills, "in 7 days")
    edited = engine.edit(pills, daily="09:00")
    assert (edited.next_at, edited.due_since) == (shanghai("2027-01-05 09:00"), shanghai("08:00"))
    assert "ends that snooze" in edited.warnings[0]


@pytest.mark.parametrize("change", [{"at": shanghai("15:00")}, {"time_zone": "Europe/London"}])
def test_same_time_keeps_the_snooze_of_a_one_shot_and_says_so(engine, change):
    reminder = engine.add("call", at=shanghai("15:00"))
    engine.snooze(reminder.id, "in 2 days")
    until = engine.get(reminder.id).next_at
    edited = engine.edit(reminder.id, **change)
    assert (edited.next_at, "stays snoozed" in edited.warnings[0]) == (until, True)


def test_removing_the_expiry_of_a_due_reminder_keeps_it(engine, runtime, clock):
    reminder = engine.add("join the call", after=60, expires_after=600)
    clock.set("10:01")
    fire_all_due(runtime)
    engine.edit(reminder.id, expires_after=0)
    clock.set("12:00")
    assert ids(turn(engine.conversation("a"), "hello")) == [reminder.id]


@pytest.mark.parametrize("open_it", [lambda engine: engine.snooze(1, "1 hour"), lambda engine: engine.reopen(1)])
def test_nothing_opens_a_reminder_past_the_quota(engine, runtime, clock, open_it):
    configuring.set_any(runtime.scope(), "max_reminders", 1)
    engine.add("deploy", after=60, conversation="a")
    clock.set("10:01")
    turn(engine.conversation("a"), "hello")
    engine.add("another", after=60)
    with pytest.raises(MindyouError) as refused:
        open_it(engine)
    assert (refused.value.code, len(engine.list())) == ("limit_exceeded", 1)


def test_paused_reminder_cannot_be_snoozed(engine, pills):
    engine.pause(pills)
    with pytest.raises(MindyouError, match="resume it first"):
        engine.snooze(pills, "1 hour")
    assert engine.get(pills).status == "paused"


def test_second_done_changes_nothing(engine, clock, pills):
    first = engine.done(pills)
    clock.advance(minutes=1)
    assert engine.done(pills) == first


@pytest.mark.parametrize(
    ("when", "until"),
    [(timedelta(hours=2), "12:00"), (timedelta(minutes=5), "10:05"), (shanghai("17:30"), "17:30")],
)
def test_snooze_takes_a_length_or_an_instant(engine, when, until):
    assert engine.snooze(engine.add("call", after=60).id, when).next_at == shanghai(until)


@pytest.mark.parametrize("when", [5, None, date(2027, 1, 5), timedelta(0), timedelta.max])
def test_snooze_refuses_any_other_value(engine, when):
    reminder = engine.add("call", after=60)
    with pytest.raises(MindyouError):
        engine.snooze(reminder.id, when)
    assert engine.get(reminder.id).next_at == reminder.next_at


@pytest.mark.parametrize("fired", [True, False])
def test_late_action_never_touches_a_newer_occurrence(engine, runtime, clock, pills, fired):
    clock.set("2027-01-05 09:00")
    if fired:
        fire_all_due(runtime)
    before = engine.get(pills)
    actions.done(runtime.scope(), pills, occurrence=shanghai("08:00"))
    actions.snooze(runtime.scope(), pills, "1 hour", occurrence=shanghai("08:00"))
    assert engine.get(pills) == before
    assert actions.done(runtime.scope(), pills, occurrence=TOMORROW).closed_by == "user"
