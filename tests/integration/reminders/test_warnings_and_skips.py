"""Warnings ahead of an event, exceptions, skips and repeats from completion, through the life of a reminder."""

import pytest

from mindyou import MindyouError
from mindyou.engine.digest import composing
from mindyou.engine.reminders import lookup, views
from tests.support.chats import ids, records, sentence, turn, wake
from tests.support.clock import SHANGHAI, shanghai
from tests.support.firing import fire_all_due


@pytest.fixture
def coming(runtime):
    """Reminder 1's next few times."""

    def coming(count=3):
        scope, found = runtime.scope(), []
        reminder = lookup.get(scope, 1)
        at = reminder.scheduled_at
        while at and len(found) < count:
            found.append(f"{at.astimezone(SHANGHAI):%m-%d %H:%M}")
            at = scope.next_after(reminder.schedule, at)
        return ", ".join(found)

    return coming


def test_a_warning_is_true_stays_open_and_comes_up_on_the_day(engine, runtime, clock):
    added, chat = engine.add("交瓷砖尾款", when="1月20号", ahead="3d"), engine.conversation("a")
    assert (added.next_at, added.event_at) == (shanghai("2027-01-17 05:00"), shanghai("2027-01-20 05:00"))
    clock.set("2027-01-16 09:00")
    assert "交瓷砖尾款" not in composing.compose(runtime.scope()).text
    clock.set("2027-01-17 09:00")
    assert "#1 交瓷砖尾款，还有3天（1月20号）" in composing.compose(runtime.scope()).lines
    given = turn(chat, "看看日志", "别忘了交瓷砖尾款")
    assert "还有3天（1月20号）" in sentence(given) and "今天" not in sentence(given)
    assert records(given)[0]["event"] == "2027-01-20"
    clock.advance(minutes=15)
    turn(chat, "改一下页脚")
    clock.set("2027-01-19 09:00")
    assert views.status(runtime.scope(), lookup.get(runtime.scope(), 1), "en") == "coming up"
    assert "#1 交瓷砖尾款，还有1天（1月20号）" in composing.compose(runtime.scope()).lines
    clock.set("2027-01-20 09:00")
    assert "#1 交瓷砖尾款，今天" in composing.compose(runtime.scope()).lines
    assert "今天要交瓷砖尾款" in sentence(turn(chat, "继续", "别忘了交瓷砖尾款"))
    clock.advance(minutes=15)
    turn(chat, "改一下页脚")
    assert engine.get(1).closed_by == "settled"


def test_only_a_warning_with_a_clock_time_wakes(engine, clock):
    engine.add("Lee's birthday", when="March 14", ahead="1d@09:00")
    chat = engine.conversation("a")
    clock.set("2027-03-13 09:00")
    (record, *_) = records(woken := wake(chat))
    assert (record["due"], record["time_left"]) == ("2027-03-13T09:00+08:00", "1 day to go (March 14)")
    turn(chat, getattr(woken, "text", woken))
    clock.set("2027-03-14 06:00")
    assert wake(chat) is None
    assert ids(turn(chat, "morning")) == [1]


def test_done_at_a_warning_is_done_for_that_event_only(engine, runtime, clock):
    engine.add("买礼物", when="每年农历三月初八", ahead=["7d", "3d"])
    clock.set("2027-04-07 09:00")
    fire_all_due(runtime)
    done = engine.done(1)
    assert (done.next_at, done.event_at) == (shanghai("2028-03-26 05:00"), shanghai("2028-04-02 05:00"))
    assert engine.done(1) == done
    reopened = engine.reopen(1)
    assert (reopened.next_at, reopened.event_at) == (shanghai("2027-04-11 05:00"), shanghai("2027-04-14 05:00"))


def test_a_snoozed_warning_keeps_its_event(engine, runtime, clock):
    engine.add("pay the tiler", when="Jan 20", ahead="5d")
    clock.set("2027-01-15 09:00")
    fire_all_due(runtime)
    assert engine.snooze(1, "Jan 18").event_at == shanghai("2027-01-20 05:00")
    clock.set("2027-01-18 09:00")
    assert "2 days to go (January 20)" in sentence(turn(engine.conversation("a"), "hello"))


def test_after_downtime_only_the_latest_warning_comes(engine, runtime, clock):
    engine.add("the exam", when="Jan 20 3pm", ahead=["7d", "3d", "1h"])
    clock.set("2027-01-18 09:00")
    fire_all_due(runtime)
    (delivery,) = engine.deliveries(1)
    assert (delivery.occurrence_at, engine.get(1).next_at) == (
        shanghai("2027-01-17 15:00"),
        shanghai("2027-01-20 14:00"),
    )


def test_a_repeat_from_completion_waits_and_counts_from_done(engine, runtime, clock):
    added = engine.add("water the ferns", when="tomorrow 9am", after_done="7d")
    assert (added.kind, added.until_done, added.next_at) == ("after_done", True, shanghai("2027-01-05 09:00"))
    clock.set("2027-01-30 20:00")
    fire_all_due(runtime)
    before = engine.get(1)
    assert (before.due_since, before.next_at) == (shanghai("2027-01-05 09:00"), None)
    done = engine.done(1)
    assert (done.status, done.next_at) == ("active", shanghai("2027-02-06 09:00"))
    assert engine.done(1) == done
    assert (engine.reopen(1).due_since, engine.get(1).next_at) == (before.due_since, None)
    assert engine.edit(1, after_done="3d").due_since == before.due_since
    assert engine.done(1).next_at == shanghai("2027-02-02 09:00")
    clock.advance(days=1)
    assert engine.done(1).next_at == shanghai("2027-02-03 09:00")
    assert engine.skip(1).next_at == shanghai("2027-02-06 09:00")
    assert engine.edit(1, when="Feb 10").next_at == shanghai("2027-02-10 09:00")
    assert engine.edit(1, after_done=0).kind == "at"


@pytest.mark.parametrize(
    ("when", "to", "expected"),
    [
        (None, None, "01-06 09:00, 01-07 09:00, 01-08 09:00"),
        ("wednesday", None, "01-05 09:00, 01-07 09:00, 01-08 09:00"),
        ("this week", None, "01-11 09:00, 01-12 09:00, 01-13 09:00"),
        ("1月5日到7日", None, "01-08 09:00, 01-09 09:00, 01-10 09:00"),
        (shanghai("2027-01-06 09:00"), None, "01-05 09:00, 01-07 09:00, 01-08 09:00"),
        ("wednesday", "3pm", "01-05 09:00, 01-06 15:00, 01-07 09:00"),
        ("wednesday", "today 3pm", "01-04 15:00, 01-05 09:00, 01-07 09:00"),
        ("wednesday", "monday 3pm", "01-04 15:00, 01-05 09:00, 01-07 09:00"),
        (None, "tomorrow 11am", "01-05 11:00, 01-06 09:00, 01-07 09:00"),
    ],
)
def test_a_skip_leaves_out_what_it_names_and_reopen_undoes_it(when, to, expected, engine, coming):
    added = engine.add("stretch", daily="09:00")
    engine.skip(1, when, to=to)
    assert coming() == expected
    assert coming(30).count("09:00") > 28 and "01-13" in coming(30) and "01-20" in coming(30)
    reopened = engine.reopen(1)
    assert (reopened.schedule, reopened.next_at) == (added.schedule, added.next_at)


def test_skipping_the_weekend_is_for_one_weekend(engine, coming):
    engine.add("run", daily="09:00", weekdays=[6, 7])
    assert "one time only" in engine.skip(1, "weekends").warnings[-1]
    assert coming() == "01-16 09:00, 01-17 09:00, 01-23 09:00"


def test_a_skip_closes_the_open_occurrence_only_if_it_names_it(engine, runtime, clock):
    engine.add("stretch", daily="11:00")
    clock.set("12:00")
    fire_all_due(runtime)
    assert (engine.skip(1).due_since, engine.get(1).next_at) == (shanghai("11:00"), shanghai("2027-01-06 11:00"))
    assert engine.skip(1, "today").due_since is None
    assert [(each.state, each.cause) for each in engine.deliveries(1)] == [("missed", "skipped")]
    assert engine.reopen(1).due_since == shanghai("11:00")


def test_skipping_the_last_occurrence_ends_it(engine):
    engine.add("stretch", rrule="FREQ=DAILY;COUNT=2;BYHOUR=9")
    assert [engine.skip(1).status for _ in range(2)] == ["active", "ended"]
    assert engine.reopen(1).next_at == shanghai("2027-01-06 09:00")


def test_exceptions_and_warnings_outlast_a_new_time_until_they_are_removed(engine, coming):
    engine.add("stretch", daily="09:00", exceptions="weekends", ahead="10m")
    engine.skip(1, "wednesday")
    engine.edit(1, daily="08:00")
    assert coming(7) == "01-05 07:50, 01-05 08:00, 01-07 07:50, 01-07 08:00, 01-08 07:50, 01-08 08:00, 01-11 07:50"
    engine.edit(1, ahead=[], exceptions="fridays", time_zone="Asia/Tokyo")
    assert coming() == "01-05 07:00, 01-07 07:00, 01-09 07:00"
    assert engine.edit(1, exceptions="").schedule == "every day at 08:00"


def test_what_does_not_fit_a_new_time_is_named(engine):
    engine.add("stretch", daily="09:00", exceptions="weekends", ahead=["1d", "10m"])
    edited = engine.edit(1, when="Jan 20")
    assert edited.schedule == "Wed 2027-01-20, with a reminder 1 day before and on the day"
    assert "were dropped" in edited.warnings[0]


@pytest.mark.parametrize(
    ("act", "field"),
    [
        (lambda engine: engine.add("no time at all", ahead="3d"), "ahead"),
        (lambda engine: engine.add("x", daily="09:00", ahead="-3d"), "ahead"),
        (lambda engine: engine.add("x", daily="09:00", ahead=[{}]), "ahead"),
        (lambda engine: engine.add("x", daily="09:00", exceptions="when it rains"), "exceptions"),
        (lambda engine: engine.add("x", after=60, exceptions="weekends"), "exceptions"),
        (lambda engine: engine.add("x", after_done="soon"), "after_done"),
        (lambda engine: engine.skip(1, "saturday"), "when"),
        (lambda engine: engine.skip(1, "this month", to="3pm"), "when"),
        (lambda engine: engine.skip(1, to="yesterday"), "to"),
        (lambda engine: engine.skip(2), None),
    ],
)
def test_what_cannot_be_meant_is_refused_and_changes_nothing(act, field, engine):
    engine.add("stand-up", daily="09:00", weekdays=[1, 2])
    engine.add("call", after=600)
    before = engine.list()
    with pytest.raises(MindyouError) as refusal:
        act(engine)
    assert (refusal.value.field, engine.list()) == (field, before)
