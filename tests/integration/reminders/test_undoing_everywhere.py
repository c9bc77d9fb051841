"""The rules of `test_undoing.py`, through the command line and REST as well as Python."""

import json
from datetime import datetime
from functools import partial

import pytest
from click.testing import CliRunner

from mindyou import MindyouError
from mindyou.cli import session
from mindyou.cli.root import root
from mindyou.engine import configuring
from mindyou.engine.reminders.views import as_json
from mindyou.engine.runtime import Runtime
from tests.support.chats import ids, turn, wake
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due
from tests.support.server import serving_here

TOMORROW = shanghai("2027-01-05 08:00")


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def command(clock, monkeypatch):
    """Runs a command in this process, on the test's clock."""
    monkeypatch.setattr(session, "Runtime", partial(Runtime, clock=clock))
    return lambda *arguments: CliRunner().invoke(root, list(map(str, arguments))).stdout


@pytest.fixture(params=["python", "command", "rest"])
def act(request, engine, runtime, command):
    """Acts on reminder 1, and returns it as JSON, or else `{"error": {"code": ...}}`."""

    def by_python(action, **values):
        try:
            return as_json(getattr(engine, action)(1, **values))
        except MindyouError as error:
            return {"error": {"code": error.code}}

    def by_command(action, **values):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
        return json.loads(command(action, 1, *(flags if action == "edit" else values.values()), "--json"))

    def by_rest(action, **values):
        if action == "edit":
            return api.patch("/reminders/1", json=values).json()
        return api.post(f"/reminders/1/{action}", json=values or None).json()

    if request.param == "rest":
        with serving_here(runtime) as server:
            api = server.api()
            yield by_rest
    else:
        yield by_python if request.param == "python" else by_command


@pytest.fixture
def pills(engine, runtime, clock):
    """A daily 08:00 whose occurrence of today is open. It is midday."""
    clock.set("07:00")
    engine.add("take the pills", daily="08:00")
    clock.set("12:00")
    fire_all_due(runtime)


def times(reminder):
    return tuple(reminder[name] and datetime.fromisoformat(reminder[name]) for name in ("due_since", "next_at"))


def test_snooze_survives_done_and_reopen(engine, clock, act):
    engine.add("call", at=shanghai("15:00"))
    assert times(act("snooze", when="2 hours")) == (None, shanghai("12:00"))
    act("done")
    assert times(act("reopen")) == (None, shanghai("12:00"))
    clock.set("12:00")
    assert ids(wake(engine.conversation("a"))) == [1]


def test_long_snooze_of_a_series_can_be_ended_in_every_way(pills, act):
    for steps in (["reopen"], ["pause", "resume"], ["cancel", "reopen"]):
        act("snooze", when="in 7 days")
        assert times([act(step) for step in steps][-1]) == (shanghai("08:00"), TOMORROW)
    act("snooze", when="in 7 days")
    done = act("done")
    assert times(done) == (None, TOMORROW)
    assert act("done") == done


def test_cancel_and_reopen_keep_the_open_occurrence(pills, act):
    act("cancel")
    assert times(act("reopen")) == (shanghai("08:00"), TOMORROW)


def test_receipt_of_an_edit_says_what_became_of_the_snooze(pills, act):
    snoozed = act("snooze", when="in 7 days")
    same = act("edit", daily="08:00")
    assert times(same) == times(snoozed) and "stays snoozed" in same["warnings"][0]
    moved = act("edit", daily="09:00")
    assert times(moved)[1] == shanghai("2027-01-05 09:00") and "ends that snooze" in moved["warnings"][0]


def test_new_time_of_a_snoozed_one_shot_replaces_the_snooze(engine, command):
    engine.add("call", at=shanghai("15:00"))
    command("snooze", 1, "in 2 days")
    printed = command("edit", 1, "--when", "2027-01-06 16:00")
    assert "2027-01-06 16:00" in printed and "ends that snooze" in printed
    assert "snoozed" not in command("list")


def test_expiry_can_be_removed_from_a_due_reminder(engine, runtime, clock, act):
    engine.add("join the call", after=60, expires_after=600)
    clock.set("10:01")
    fire_all_due(runtime)
    act("edit", expires_after=0)
    clock.set("12:00")
    assert ids(turn(engine.conversation("a"), "hello")) == [1]


def test_snooze_is_refused_while_paused_and_past_the_quota(engine, runtime, clock, act):
    configuring.set_any(runtime.scope(), "max_reminders", 1)
    engine.add("deploy", after=60, conversation="a")
    act("pause")
    assert act("snooze", when="1 hour")["error"]["code"] == "not_allowed"
    act("resume")
    clock.set("10:01")
    turn(engine.conversation("a"), "hello")
    engine.add("another", after=60)
    assert act("snooze", when="1 hour")["error"]["code"] == "limit_exceeded"


def test_exceptions_warnings_and_skips_are_the_same_everywhere(act, engine):
    engine.add("stretch", daily="08:00")
    edited = act("edit", ahead="30m")
    assert datetime.fromisoformat(edited["event_at"]) == TOMORROW
    assert datetime.fromisoformat(act("skip")["next_at"]) == shanghai("2027-01-06 07:30")
    assert act("reopen")["schedule"] == edited["schedule"]
    assert "except Wed 2027-01-06 08:00" in act("skip", when="wednesday")["schedule"]
    assert act("skip", when="no such day")["error"]["code"] == "unreadable_time"
    assert act("edit", ahead="0", after_done="2d")["kind"] == "after_done"
