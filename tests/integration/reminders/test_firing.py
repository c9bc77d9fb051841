from datetime import UTC, datetime

import pytest

from mindyou.engine import configuring, doctor, pruning
from mindyou.engine.reminders import lookup
from tests.support.chats import ids, records, turn, wake
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due


@pytest.fixture
def fire(runtime, clock):
    def fire(at):
        clock.set(at)
        return fire_all_due(runtime)

    return fire


def states(engine, reminder):
    return [delivery.state for delivery in engine.deliveries(reminder.id)]


def test_nothing_fires_early_and_nothing_twice(engine, fire):
    reminder = engine.add("stretch", after=180)
    assert [fire("10:02:59"), fire("10:03"), fire("10:03")] == [0, 1, 0]
    assert engine.get(reminder.id).due_since == shanghai("10:03")
    assert states(engine, reminder) == ["waiting"]


def test_after_downtime_a_series_delivers_its_latest_occurrence_with_the_count(engine, fire):
    reminder = engine.add("hourly", every=3600)
    fire("15:30")
    (delivery,) = engine.deliveries(reminder.id)
    assert (delivery.occurrence_at, delivery.missed) == (shanghai("15:00"), 4)
    assert engine.get(reminder.id).next_at == shanghai("16:00")


def test_one_shot_is_delivered_however_late_and_marked(engine, clock):
    engine.add("Pay rent", at=shanghai("11:00"))
    clock.set("15:30")
    assert records(engine.conversation("a").on_prompt("hello"))[0]["late_by_minutes"] == 270


@pytest.mark.parametrize("fired_on_time", [False, True])
def test_expired_one_shot_is_missed(engine, clock, fire, fired_on_time):
    reminder = engine.add("Join call", at=shanghai("11:00"), expires_after=900)
    if fired_on_time:
        fire("11:00")
    clock.set("15:30")
    assert ids(engine.conversation("a").on_prompt("hello")) == []
    assert (states(engine, reminder), engine.get(reminder.id).status) == (["missed"], "ended")


def test_new_occurrence_supersedes_one_still_waiting(engine, fire):
    reminder = engine.add("hourly", every=3600)
    for hour in ("11:00", "12:00", "13:00"):
        fire(hour)
    assert states(engine, reminder) == ["waiting", "missed", "missed"]
    assert engine.deliveries(reminder.id)[0].missed == 2


def test_daily_time_survives_a_manual_run_and_a_change_of_the_machines_zone(engine, fire, monkeypatch):
    reminder = engine.add("review", daily="19:00")
    engine.run(reminder.id)
    monkeypatch.setenv("TZ", "America/New_York")
    assert engine.get(reminder.id).next_at == datetime(2027, 1, 4, 11, tzinfo=UTC)
    fire("19:00")
    assert engine.get(reminder.id).next_at == datetime(2027, 1, 5, 11, tzinfo=UTC)


def test_overlap_fires_once_at_its_first_instant(engine, clock, fire):
    clock.set("2027-11-07 12:00")
    reminder = engine.add("night job", daily="01:30", time_zone="America/New_York")
    assert [fire("2027-11-07 13:30"), fire("2027-11-07 14:30")] == [1, 0]
    assert engine.deliveries(reminder.id)[0].occurrence_at == datetime(2027, 11, 7, 5, 30, tzinfo=UTC)


def test_clock_stepping_back_fires_nothing_again(engine, fire):
    reminder = engine.add("hourly", every=3600)
    assert [fire("11:00"), fire("10:30"), fire("11:00")] == [1, 0, 0]
    assert states(engine, reminder) == ["waiting"]


def test_off_stops_firing_and_injecting_and_on_catches_up(engine, runtime, fire):
    reminder = engine.add("stretch", after=60, conversation="a")
    chat = engine.conversation("a")
    configuring.switch(runtime.scope(), on=False)
    assert (fire("10:05"), wake(chat), turn(chat, "明天提醒我交报告").text) == (0, None, "")
    configuring.switch(runtime.scope(), on=True)
    assert ids(wake(chat)) == [reminder.id]
    assert len(engine.list()) == 1


def test_unreadable_row_does_not_stop_the_others(engine, runtime, fire):
    broken, sound = engine.add("broken", every=60), engine.add("sound", every=60)
    runtime.db.run("UPDATE reminders SET schedule = '{' WHERE id = ?", (broken.id,))
    fire("10:01")
    assert states(engine, sound) == ["waiting"]
    assert [reminder.id for reminder in engine.list()] == [sound.id]
    assert any(finding.level == "problem" for finding in doctor.findings(runtime.scope()))
    engine.delete(broken.id)
    assert not any(finding.level == "problem" for finding in doctor.findings(runtime.scope()))


def test_history_keeps_the_newest_records(engine, runtime, fire):
    configuring.set_any(runtime.scope(), "history_records", 3)
    reminder = engine.add("often", every=60)
    for minute in range(1, 8):
        fire(f"10:{minute:02}")
    scope = runtime.scope()
    history = lookup.history(scope, lookup.get(scope, reminder.id), 100)
    assert [delivery.occurrence_at.minute for delivery in history.deliveries] == [7, 6, 5]
    assert history.pruned


def test_old_history_is_swept_but_never_a_waiting_delivery(engine, runtime, clock, fire):
    arrived, stranded = (engine.add("x", after=60, conversation=name) for name in "ab")
    fire("10:01")
    turn(engine.conversation("a"), "hello")
    clock.advance(days=31)
    while pruning.prune_step(runtime):
        pass
    assert (states(engine, arrived), states(engine, stranded)) == ([], ["waiting"])
