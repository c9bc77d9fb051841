"""What follows a change of the zone or of the quiet hours."""

import pytest

from mindyou.engine import configuring
from mindyou.engine.digest import scheduling
from mindyou.engine.retiming import Retimer
from mindyou.engine.worker.loop import Worker
from mindyou.store import retiming
from tests.integration.worker.test_loop import eventually, running
from tests.support.clock import shanghai
from tests.support.server import serving_here
from tests.support.vendors import Status, Webhook

MORNING = shanghai("2027-01-05 08:00")


@pytest.fixture
def edit_file(throw_away_home, post):
    def edit_file(key, value):
        path = throw_away_home / ".mindyou" / "config.toml"
        kept = [line for line in path.read_text().splitlines() if not line.startswith(key)]
        path.write_text("\n".join([*kept, f'{key} = "{value}"']))

    return edit_file


@pytest.fixture
def change(request, runtime, edit_file):
    """Changes a setting by command or, if a test asks, in another way."""

    def change(key, value):
        way = getattr(request, "param", "command")
        if way == "command":
            configuring.set_any(runtime.scope(), key, value)
        elif way == "page":
            with serving_here(runtime) as server:
                server.browser().post("/settings/set", json={"key": key, "value": value}).raise_for_status()
        else:
            edit_file(key, value)
            Worker(runtime).once()

    return change


every_way = pytest.mark.parametrize("change", ["command", "page", "file"], indirect=True)


@every_way
def test_next_digest_follows_the_zone(runtime, post, change):
    hook = post.channel("hook", Webhook())
    scheduling.enable(runtime.scope(), "0 8 * * *")
    change("time_zone", "Europe/London")
    assert scheduling.current(runtime.scope()).next_at == shanghai("16:00")
    post.work("16:00")
    post.work("2027-01-05 08:00")
    assert len(hook.texts) == 1 and "2027-01-04 08:00" in hook.texts[0]


def test_next_digest_follows_a_new_time(runtime, post):
    hook = post.channel("hook", Webhook())
    scheduling.enable(runtime.scope(), "0 8 * * *")
    scheduling.enable(runtime.scope(), "0 11 * * *")
    post.work("11:00")
    assert len(hook.texts) == 1


def test_digest_is_not_repeated_after_the_clock_steps_back(runtime, post):
    hook = post.channel("hook", Webhook())
    scheduling.enable(runtime.scope(), "0 11 * * *")
    for moment in ("11:00", "10:50", "11:00"):
        post.work(moment)
    assert len(hook.texts) == 1


@every_way
def test_held_nag_follows_the_quiet_hours(engine, post, clock, change):
    change("quiet_hours", "22:00-08:00")
    pill = engine.add("take the pill", at=shanghai("21:30"), nag=3600)
    post.work("21:30")
    assert engine.get(pill.id).next_at == MORNING
    clock.set("22:10")
    for hours, expected in [("22:00-06:00", "2027-01-05 06:00"), ("", "22:30"), ("22:15-23:00", "23:00")]:
        change("quiet_hours", hours)
        assert engine.get(pill.id).next_at == shanghai(expected)


def test_held_nag_comes_at_once_when_a_new_zone_makes_it_daytime(engine, post, clock, change):
    change("quiet_hours", "22:00-08:00")
    pill = engine.add("take the pill", at=shanghai("21:30"), nag=3600)
    post.work("21:30")
    clock.set("23:00")
    change("time_zone", "Europe/London")
    assert engine.get(pill.id).next_at == shanghai("23:00")


@every_way
def test_deferred_retry_follows_the_quiet_hours_after_its_back_off(engine, post, change):
    change("quiet_hours", "22:00-08:00")
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    engine.add("Lock up", at=shanghai("23:00"), channels=["hook"])
    post.work("23:00")
    change("quiet_hours", "")
    post.work("23:00:04")
    assert hook.texts == []
    post.work("23:00:05")
    assert len(hook.texts) == 1


def test_running_worker_sees_an_edit_of_the_file_and_ignores_a_broken_one(engine, runtime, post, edit_file):
    edit_file("quiet_hours", "10:30-08:00")
    pill = engine.add("take the pill", nag=3600)
    edit_file("quiet_hours", "at night")
    post.work()
    assert engine.get(pill.id).next_at == MORNING
    with running(runtime):
        for hours, expected in [("10:30-12:00", "12:00"), ("", "11:00")]:
            edit_file("quiet_hours", hours)
            eventually(lambda expected=expected: engine.get(pill.id).next_at == shanghai(expected))


def test_worker_that_read_the_file_in_the_middle_of_a_save_sees_the_next_edit(engine, runtime, edit_file, monkeypatch):
    edit_file("quiet_hours", "")
    pill = engine.add("take the pill", nag=3600)
    retimer, owners = Retimer(runtime, None), retiming.owners
    with monkeypatch.context() as patch:
        # The save ends after the worker has looked at the file, and before it retimes.
        patch.setattr(retiming, "owners", lambda *given: edit_file("quiet_hours", "10:30-12:00") or owners(*given))
        retimer.step()
    assert engine.get(pill.id).next_at == shanghai("12:00")
    edit_file("quiet_hours", "")
    retimer.step()
    assert engine.get(pill.id).next_at == shanghai("11:00")
