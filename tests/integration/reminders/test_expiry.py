"""What queries show of an occurrence that has expired while nothing was running."""

import pytest

from mindyou import Engine
from tests.support.chats import ids, turn
from tests.support.clock import Clock, shanghai
from tests.support.commands import mindyou, mindyou_json
from tests.support.firing import fire_all_due
from tests.support.server import serving_here


@pytest.fixture(params=["fired on time", "never fired"])
def wait_until(request, runtime, clock):
    def wait_until(moment):
        clock.set("11:00")
        if request.param == "fired on time":
            fire_all_due(runtime)
        clock.set(moment)

    return wait_until


def test_expired_one_shot_is_shown_as_ended_and_nothing_is_written(engine, runtime, wait_until):
    call = engine.add("join the call", at=shanghai("11:00"), expires_after=900)
    wait_until("15:00")
    rows = [runtime.db.rows(f"SELECT * FROM {table}") for table in ("reminders", "deliveries")]
    seen = engine.get(call.id)
    assert (seen.status, seen.due_since, seen.next_at, engine.list()) == ("ended", None, None, [])
    assert {each.state for each in engine.deliveries(call.id)} <= {"missed"}
    with serving_here(runtime) as server:
        assert server.api().get(f"/reminders/{call.id}").json()["status"] == "ended"
        assert server.api().get("/reminders", params={"show": "enabled"}).json()["items"] == []
    assert [runtime.db.rows(f"SELECT * FROM {table}") for table in ("reminders", "deliveries")] == rows
    fire_all_due(runtime)
    assert engine.get(call.id) == seen


def test_series_whose_occurrence_expired_is_shown_as_waiting_for_the_next(engine, wait_until):
    engine.add("stand-up", daily="11:00", expires_after=900)
    wait_until("15:00")
    assert [(each.due_since, each.next_at) for each in engine.list()] == [(None, shanghai("2027-01-05 11:00"))]


def test_reminder_is_listed_until_it_expires_and_a_to_do_after_that(engine, clock, wait_until):
    call = engine.add("join the call", at=shanghai("11:00"), expires_after=900)
    todo = engine.add("file the claim", at=shanghai("11:00"), expires_after=900, until_done=True)
    wait_until("11:15")
    assert [each.id for each in engine.list()] == [call.id, todo.id]
    clock.set("11:16")
    assert [each.id for each in engine.list()] == [todo.id]


def test_what_is_shown_as_expired_can_be_reopened(engine, wait_until):
    call = engine.add("join the call", at=shanghai("11:00"), expires_after=900)
    wait_until("15:00")
    assert engine.reopen(call.id).status == engine.get(call.id).status == "active"
    assert ids(turn(engine.conversation("a"), "hello")) == [call.id]


def test_commands_do_not_show_an_expired_reminder_as_due(either_store):
    with Engine(clock=Clock("2020-01-06 10:00")) as engine:
        call = engine.add("join the call", after=60, expires_after=900)
    assert (mindyou_json("list"), mindyou_json("show", call.id)["status"]) == ([], "ended")
    assert "due" not in mindyou("list", "--all").stdout
