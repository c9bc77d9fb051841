"""A clock that jumps a month ahead and is put back."""

from datetime import timedelta

import pytest

from mindyou import Engine
from mindyou.engine import doctor
from mindyou.engine.digest import scheduling
from mindyou.engine.worker.loop import Worker
from tests.integration.worker.test_loop import eventually, running
from tests.support.chats import ids, turn, wake
from tests.support.clock import Clock, shanghai
from tests.support.vendors import Status, Webhook


def at(clock_time, day=7):
    """The tests start on Monday 2047-01-07, because PostgreSQL's own clock must not be later than theirs."""
    return shanghai(f"2047-01-{day:02} {clock_time}")


@pytest.fixture
def clock():
    return Clock("2047-01-07 10:00")


@pytest.fixture(params=["hook", "worker"])
def run(request, engine, runtime):
    return Worker(runtime).once if request.param == "worker" else lambda: turn(engine.conversation("other"), "hello")


@pytest.fixture
def jump(clock, run):
    """Run at the true time, a month ahead, and again once the clock has been put back."""

    def jump(meanwhile=lambda: None, back_to=None):
        run()
        true = back_to or clock.now + timedelta(minutes=1)
        clock.advance(days=31)
        run()
        meanwhile()
        clock.now = true
        run()

    return jump


def test_daily_reminder_and_digest_resume(engine, runtime, post, clock, jump):
    hook = post.channel("hook", Webhook())
    pills = engine.add("take the pills", daily="08:00", channels=["hook"])
    scheduling.enable(runtime.scope(), "0 9 * * *")
    jump()
    seen = engine.get(pills.id)
    assert (seen.next_at, seen.due_since, engine.deliveries(pills.id)) == (at("08:00", 8), None, [])
    assert scheduling.current(runtime.scope()).next_at == at("09:00", 8)
    assert [each.level for each in doctor.findings(runtime.scope()) if each.topic == "clock"] == ["warning"]
    early = len(hook.texts)
    post.work("2047-01-08 08:00")
    post.work("2047-01-08 09:00")
    pushed, digest = hook.texts[early:]
    assert "take the pills" in pushed and "2047-01-08 09:00" in digest


def test_occurrence_that_was_fired_early_comes_again_on_its_day(engine, clock, jump):
    pills = engine.add("take the pills", daily="08:00", conversation="a")
    jump()
    for day in ("02-06", "02-07"):
        clock.set(f"2047-{day} 08:00")
        assert ids(turn(engine.conversation("a"), "hello")) == [pills.id]


@pytest.mark.parametrize("options", [{}, {"conversation": "other"}, {"expires_after": 60}, {"nag": 3600}], ids=str)
def test_one_shot_that_fired_early_waits_for_its_time(engine, clock, jump, options):
    call = engine.add("call the bank", at=at("15:00"), **options)
    jump()
    assert engine.get(call.id) == type(call)(**{**vars(call), "warnings": ()})
    clock.now = at("15:00")
    assert ids(wake(engine.conversation("other"))) == [call.id]


def test_occurrence_that_fell_due_while_the_clock_was_wrong_is_delivered(engine, jump):
    stretch = engine.add("stretch", daily="11:00", conversation="a")
    jump(back_to=at("12:00"))
    assert engine.get(stretch.id).due_since == at("11:00")


def test_occurrence_that_was_done_before_the_jump_is_not_repeated(engine, clock, run, jump):
    stretch = engine.add("stretch", daily="10:30", conversation="other")
    clock.now = at("10:30")
    turn(engine.conversation("other"), "hello")
    jump()
    assert (engine.get(stretch.id).due_since, engine.get(stretch.id).next_at) == (None, at("10:30", 8))


@pytest.mark.parametrize("options", [{"daily": "10:30"}, {"after": 1800, "expires_after": 86_400}], ids=str)
def test_occurrence_that_was_waiting_is_still_delivered(engine, clock, jump, options):
    stretch = engine.add("stretch", conversation="a", **options)
    clock.now = at("10:30")
    jump()
    assert engine.get(stretch.id).due_since == at("10:30")
    assert ids(turn(engine.conversation("a"), "hello")) == [stretch.id]


def test_nag_and_to_do_come_up_again(engine, clock, jump):
    nagging, todo = engine.add("take the pill", nag=7200), engine.add("fix the gate", until_done=True)
    jump()
    assert engine.get(nagging.id).next_at == at("12:01")
    clock.now = at("10:00", 8)
    assert todo.id in ids(turn(engine.conversation("b"), "hello"))


@pytest.mark.parametrize("is_done", [False, True])
def test_repeating_to_do_that_was_mentioned_is_due_until_it_is_done(engine, clock, jump, is_done):
    todo = engine.add("water the plants", daily="10:30", until_done=True)
    clock.now = at("10:30")
    turn(engine.conversation("a"), "hello", "Please water the plants.")
    if is_done:
        engine.done(todo.id)
    jump()
    assert engine.get(todo.id).due_since == (None if is_done else at("10:30"))


def test_true_snooze_beyond_the_false_time_is_kept(engine, jump):
    pills = engine.add("take the pills", daily="08:00")
    until = engine.snooze(pills.id, "in 60 days").next_at
    jump()
    assert engine.get(pills.id).next_at == until


@pytest.mark.parametrize("steps", [["done"], ["snooze"], ["snooze", "snooze"], ["pause", "resume"], ["edit"]], ids=str)
def test_series_resumes_whatever_was_done_to_it_under_the_false_time(engine, jump, steps):
    pills = engine.add("take the pills", daily="07:00" if steps == ["edit"] else "08:00")
    arguments = {"snooze": {"when": "1 hour"}, "edit": {"daily": "08:00"}}
    jump(lambda: [getattr(engine, step)(pills.id, **arguments.get(step, {})) for step in steps])
    assert (engine.get(pills.id).next_at, engine.get(pills.id).due_since) == (at("08:00", 8), None)


def test_series_that_was_made_under_the_false_time_starts_now(engine, jump):
    jump(lambda: engine.add("take the pills", daily="08:00"))
    assert engine.get(1).next_at == at("08:00", 8)


def test_what_a_person_closed_stays_closed_and_can_be_reopened(engine, jump):
    call, pills = engine.add("call", at=at("15:00")), engine.add("take the pills", daily="08:00")
    jump(lambda: (engine.done(call.id), engine.cancel(pills.id)))
    assert engine.list() == []
    assert [engine.reopen(each.id).next_at for each in (call, pills)] == [at("15:00"), at("08:00", 8)]


def test_push_that_was_put_off_under_the_false_time_is_sent(engine, post, clock):
    hook = post.channel("hook", Webhook())
    hook.script(Status(503), Status(503))
    engine.add("Rent", after=60, channels=["hook"])
    for moment in ("01-07 10:01", "02-07 10:01", "01-07 10:02"):
        post.work(f"2047-{moment}")
    assert len(hook.texts) == 1


def test_clock_that_falls_back_to_1970_changes_no_reminder(engine, clock, run):
    pills = engine.add("take the pills", daily="10:30", conversation="a")
    clock.now = at("10:30")
    run()
    before = engine.get(pills.id), engine.deliveries(pills.id)
    for clock.now in [shanghai("1970-01-02 08:00"), at("10:31")] * 2:
        run()
    assert (engine.get(pills.id), engine.deliveries(pills.id)) == before


def test_running_worker_rewinds_every_owner_in_batches(runtime, database_url, clock):
    with Engine(database_url=database_url, owner="other", clock=clock) as other:
        for _ in range(210):
            other.add("stretch", daily="08:00")
        with running(runtime):
            clock.advance(days=31)
            eventually(lambda: all(each.due_since for each in other.list()))
            clock.now = at("10:01")
            eventually(lambda: {(each.next_at, each.due_since) for each in other.list()} == {(at("08:00", 8), None)})


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_shared_store_is_rewound_at_most_once_an_hour(engine, clock, jump):
    pills = engine.add("take the pills", daily="08:00")
    jump()
    jump()
    assert engine.get(pills.id).next_at > at("08:00", 31)
    jump(back_to=at("11:05"))
    assert engine.get(pills.id).next_at == at("08:00", 8)
