import pytest

from mindyou import MindyouError
from tests.support.chats import ids, records, turn, wake
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due


def test_edit_keeps_id_and_history(engine, runtime, clock):
    reminder = engine.add("hourly", every=3600)
    clock.set("11:10")
    fire_all_due(runtime)
    edited = engine.edit(reminder.id, text="daily", daily="09:00")
    assert (edited.id, edited.title, edited.next_at) == (reminder.id, "daily", shanghai("2027-01-05 09:00"))
    assert len(engine.deliveries(reminder.id)) == 1


def test_same_interval_keeps_its_grid_and_a_new_one_starts_another(engine, clock):
    reminder = engine.add("poll", every=600)
    clock.set("10:03")
    assert engine.edit(reminder.id, text="poll again", every=600).next_at == shanghai("10:10")
    assert engine.edit(reminder.id, every=300).next_at == shanghai("10:08")


def test_conflicting_edit_is_refused(engine, runtime, clock):
    reminder = engine.add("poll", every=600)
    clock.set("10:10")
    fire_all_due(runtime)
    engine.edit(reminder.id, title="first", revision=reminder.revision)
    with pytest.raises(MindyouError) as caught:
        engine.edit(reminder.id, title="second", revision=reminder.revision)
    assert (caught.value.code, engine.get(reminder.id).title) == ("schedule_conflict", "first")


def test_refused_edit_changes_nothing(engine):
    reminder = engine.add("poll", every=600)
    with pytest.raises(MindyouError):
        engine.edit(reminder.id, text="new", cron="bad")
    assert engine.get(reminder.id).text == "poll"


def test_new_zone_keeps_the_wall_time(engine):
    reminder = engine.add("standup", daily="09:00")
    assert engine.edit(reminder.id, time_zone="Europe/London").next_at == shanghai("17:00")


def test_moving_a_due_one_shot_withdraws_its_delivery(engine, runtime, clock):
    reminder = engine.add("call", after=60, conversation="a")
    clock.set("10:05")
    fire_all_due(runtime)
    engine.edit(reminder.id, when="11:00")
    chat = engine.conversation("a")
    assert wake(chat) is None
    clock.set("11:00")
    assert ids(wake(chat)) == [reminder.id]


def test_edited_text_is_what_gets_delivered(engine, runtime, clock):
    reminder = engine.add("old words", after=60, conversation="a")
    clock.set("10:05")
    fire_all_due(runtime)
    engine.edit(reminder.id, text="new words")
    assert records(wake(engine.conversation("a")))[0]["text"] == "new words"


def test_paused_series_resumes_from_now_on_its_grid(engine, runtime, clock):
    reminder = engine.add("hourly", every=3600)
    assert engine.pause(reminder.id).next_at is None
    clock.set("15:30")
    assert fire_all_due(runtime) == 0
    assert engine.resume(reminder.id).next_at == shanghai("16:00")


def test_pause_holds_a_delivery_that_is_already_waiting(engine, runtime, clock):
    reminder, chat = engine.add("call", after=60, conversation="a"), engine.conversation("a")
    clock.set("10:05")
    fire_all_due(runtime)
    engine.pause(reminder.id)
    assert wake(chat) is None
    engine.resume(reminder.id)
    assert ids(wake(chat)) == [reminder.id]


def test_run_now_leaves_a_one_shot_its_own_time(engine, clock):
    reminder, chat = engine.add("call", after=3600, conversation="a"), engine.conversation("a")
    engine.run(reminder.id)
    turn(chat, wake(chat))
    assert (engine.get(reminder.id).status, engine.get(reminder.id).next_at) == ("active", shanghai("11:00"))


@pytest.mark.parametrize("words", ["1 hour", "in an hour", "一小时", "一小时后", "10:00"])
def test_snooze_moves_only_todays_occurrence(engine, clock, words):
    clock.set("08:00")
    reminder, chat = engine.add("take the pills", daily="09:00"), engine.conversation("a")
    clock.set("09:00")
    turn(chat, wake(chat))
    assert engine.snooze(reminder.id, words).next_at == shanghai("10:00")
    clock.set("10:00")
    assert ids(wake(chat)) == [reminder.id]
    assert engine.get(reminder.id).next_at == shanghai("2027-01-05 09:00")
    assert [(each.occurrence_at, each.round) for each in engine.deliveries(reminder.id)] == [
        (shanghai("09:00"), 1),
        (shanghai("09:00"), 0),
    ]


def test_snooze_to_a_date_keeps_the_clock_time(engine, clock):
    reminder = engine.add("call", at=shanghai("15:00"))
    clock.set("15:01")
    assert engine.snooze(reminder.id, "明天").next_at == shanghai("2027-01-05 15:00")


def test_snooze_silences_a_frequent_series_until_then(engine, runtime, clock):
    reminder = engine.add("poll", every=600)
    clock.set("10:10")
    engine.snooze(reminder.id, "55 minutes")
    clock.set("11:04")
    assert fire_all_due(runtime) == 0


def test_done_on_a_series_closes_only_the_occurrence(engine, clock):
    reminder = engine.add("hourly", every=3600)
    clock.set("11:05")
    for _ in range(2):
        closed = engine.done(reminder.id)
        assert (closed.status, closed.due_since, closed.next_at) == ("active", None, shanghai("12:00"))


@pytest.mark.parametrize("close", ["done", "cancel"])
def test_closed_reminder_never_arrives_and_can_be_reopened(engine, clock, close):
    reminder, chat = engine.add("call the bank", after=60), engine.conversation("a")
    assert getattr(engine, close)(reminder.id).closed_by == "user"
    clock.set("10:05")
    assert (ids(turn(chat, "hello")), engine.list()) == ([], [])
    assert engine.reopen(reminder.id).status == "active"
    assert ids(turn(chat, "hello again")) == [reminder.id]


def test_delete_erases_the_deliveries(engine, runtime):
    reminder = engine.add("call", after=60)
    engine.run(reminder.id)
    engine.delete(reminder.id)
    assert runtime.db.rows("SELECT COUNT(*) FROM deliveries") == [(0,)]


def test_snoozing_a_one_shot_before_its_time_moves_it(engine, clock):
    reminder, chat = engine.add("deploy", at=shanghai("15:00"), conversation="a"), engine.conversation("a")
    engine.snooze(reminder.id, "10 minutes")
    clock.set("10:10")
    turn(chat, wake(chat))
    clock.set("15:00")
    assert (wake(chat), engine.get(reminder.id).status) == (None, "ended")


def test_snoozing_a_series_before_its_time_moves_the_coming_occurrence(engine, runtime, clock):
    reminder = engine.add("standup", daily="11:00")
    clock.set("11:00")
    engine.done(reminder.id)
    clock.set("2027-01-05 10:30")
    engine.snooze(reminder.id, "12:00")
    clock.set("2027-01-05 12:00")
    fire_all_due(runtime)
    assert [each.occurrence_at for each in engine.deliveries(reminder.id)] == [shanghai("2027-01-05 11:00")]


def test_one_shot_that_has_just_arrived_can_be_snoozed_but_a_cancelled_one_cannot(engine, clock):
    reminder, chat = engine.add("deploy", after=60, conversation="a"), engine.conversation("a")
    clock.set("10:01")
    turn(chat, wake(chat))
    assert engine.snooze(reminder.id, "10 minutes").next_at == shanghai("10:11")
    engine.cancel(reminder.id)
    with pytest.raises(MindyouError, match="closed"):
        engine.snooze(reminder.id, "10 minutes")


@pytest.mark.parametrize(
    ("before", "after", "warning"),
    [
        ("every weekday at 9:30am", "10am", "no longer repeats"),
        ("tomorrow at 3pm", "4pm", "earlier day"),
        ("every weekday at 9:30am", "every weekday at 10am", None),
        ("tomorrow at 3pm", "tomorrow at 4pm", None),
        ("tomorrow at 3pm", "in 2 hours", None),
    ],
)
def test_edit_that_loses_the_repeat_or_the_day_says_so(engine, before, after, warning):
    warnings = " ".join(engine.edit(engine.add("Stand up", when=before).id, when=after).warnings)
    assert warning in warnings if warning else "edit it again" not in warnings
