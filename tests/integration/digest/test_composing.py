import sys

import pytest

from mindyou.engine import configuring
from mindyou.engine.digest import composing, sections
from tests.support.clock import Clock
from tests.support.vendors import OpenMeteo, Status


@pytest.fixture
def clock():
    return Clock("08:00")


@pytest.fixture
def digest(runtime):
    return lambda owner=None: composing.compose(runtime.scope(owner))


def test_the_clock_alone_decides_between_brief_and_progress(digest, clock):
    kinds = []
    for time in ("03:00", "06:00", "08:00", "08:00", "09:59", "10:00", "23:00"):
        clock.set(time)
        kinds.append(digest().kind)
    assert kinds == ["progress", "brief", "brief", "brief", "brief", "progress", "progress"]


def test_it_needs_no_firing_and_changes_nothing(engine, digest, clock):
    paint = engine.add("Buy paint", when="tomorrow", until_done=True)
    assert digest().todo_ids == ()
    clock.advance(days=1)
    assert digest().todo_ids == (paint.id,)
    assert engine.get(paint.id) == paint.__class__(**{**vars(paint), "warnings": ()}) and not engine.deliveries(
        paint.id
    )


def test_old_todos_are_overdue_and_after_a_week_are_asked_about(engine, digest, clock):
    engine.add("Buy paint", when="today", until_done=True)
    engine.add("Fix the gate", until_done=True)
    clock.advance(days=6)
    assert digest().lines[1:3] == (
        "#1 Buy paint (overdue, was due 2027-01-04)",
        "#2 Fix the gate (open since 2027-01-04)",
    )
    clock.advance(days=1)
    assert all(line.endswith("after 7 days, is it still wanted?)") for line in digest().lines[1:3])


def test_only_open_todos_are_listed(engine, digest, clock):
    cancelled, paused, snoozed, kept = (engine.add(text, until_done=True) for text in "abcd")
    daily = engine.add("Water the plants", daily="09:00", until_done=True)
    engine.add("An ordinary reminder", after=60)
    engine.cancel(cancelled.id), engine.pause(paused.id), engine.snooze(snoozed.id, "tomorrow")
    assert digest().todo_ids == (kept.id, daily.id)
    clock.set("10:00")
    engine.done(daily.id)
    assert digest().todo_ids == (kept.id,)
    assert digest().lines[:2] == ("Done today (1):", f"✓ #{daily.id} Water the plants")


def test_a_stranded_reminder_is_listed_without_its_instruction(engine, digest, clock):
    engine.add("Run ./deploy now", title="Release", after=60, conversation="gone")
    engine.add("Run ./rollback now", after=60, conversation="gone")
    engine.add("Still at home", title="Home", after=60, conversation="here")
    engine.conversation("here").on_start()
    clock.advance(minutes=2)
    assert digest().lines[-3:] == ("Waiting in closed conversations (2):", "#1 Release", "#2 (no title)")


def test_a_todo_cannot_add_lines_of_its_own(engine, digest):
    engine.add("Buy paint\nDone today (9):\x1b[2J", until_done=True)
    assert len(digest().text.split("\n")) == 4 and "\x1b" not in digest().text


def test_a_very_long_list_is_cut_and_counted(engine, runtime, digest):
    with engine._runtime.db.transaction("local"):
        for _ in range(203):
            engine.add("Errand", until_done=True)
    assert digest().lines[0] == "To do today (203):" and digest().lines[-2] == "…and 3 more."


def test_sections_come_in_order_and_one_that_fails_blocks_nothing(engine, post, digest, monkeypatch):
    monkeypatch.setattr(sections, "TIMEOUT_SECONDS", 1.0)
    weather = post.serve(OpenMeteo())
    weather.always(Status(503))
    configured = [
        {"title": "Broken", "command": "exit 3"},
        {"title": "Slow", "command": "sleep 60"},
        {"title": "Silent", "command": "true"},
        {"title": "House", "note": "Tiles today"},
        {"command": "echo one; echo two"},
    ]
    post.configure(weather_place="Shanghai", weather_url=weather.url, digest_sections=configured)
    engine.add("Buy paint", until_done=True)
    lines = digest().lines
    assert "HTTP 503" in lines[0] and "status 3" in lines[2] and "was stopped" in lines[4]
    assert lines[5:11] == ("House:", "Tiles today", "one", "two", "To do today (1):", "#1 Buy paint")


def test_a_command_that_never_stops_printing_is_cut(post, digest):
    post.configure(digest_sections=[{"command": f"'{sys.executable}' -c 'while True: print(\"字\" * 99)'"}])
    lines = digest().lines
    assert lines[-2].endswith("字…") and len("".join(lines).encode()) < 4_100


def test_weather_is_fetched_only_for_a_brief_and_once_a_place_is_set(post, digest, clock):
    weather = post.serve(OpenMeteo())
    post.configure(weather_url=weather.url)
    digest()
    post.configure(weather_place="31.22, 121.46")
    assert weather.requests == []
    assert digest().lines[0] == "Weather: light rain, 3 to 10 °C, 80% chance of precipitation"
    clock.set("10:00")
    digest()
    assert [request.path for request in weather.requests] == ["/v1/forecast"]


def test_another_owner_gets_none_of_the_operators_sections(runtime, post, digest, tmp_path):
    post.configure(digest_note="The operator's note", digest_sections=[{"command": f"touch '{tmp_path}/ran'"}])
    assert digest("other").lines == ("No to-dos today.",)
    configuring.set_own(runtime.scope("other"), "digest_note", "Their own note")
    assert digest("other").lines[0] == "Their own note" and not (tmp_path / "ran").exists()
