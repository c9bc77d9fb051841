"""Rules that refuse one tool call, so that their advice is read before it runs."""

import pytest

from mindyou.engine.rules import library
from mindyou.model.event import Event, Host
from mindyou.rules.reading import read_rule
from mindyou.rules.writing import to_markdown
from tests.support.chats import handled
from tests.support.rules import fired, rule_text

PUSH = {"command": "git push"}


@pytest.fixture
def database_url():
    """SQLite alone: holding adds no query."""


@pytest.fixture
def add(runtime):
    return lambda name, **keys: library.add(
        runtime.scope(), rule_text(name, "pre_tool", argument_pattern="push", **keys)
    )


def holds(chat, times):
    return [chat.on_before_tool("Bash", PUSH).hold for _ in range(times)]


@pytest.mark.parametrize(
    ("keys", "at_once", "later"),
    [
        ({}, [True, False, False, False], [False, False]),
        ({"repeat": True}, [True, False, True, False], [True, False]),
        ({"cooldown": "5m"}, [True, False, False, False], [True, False]),
    ],
)
def test_the_repeat_of_a_held_call_goes_through(engine, add, clock, keys, at_once, later):
    add("tests_first", hold=True, **keys)
    assert holds(engine.conversation("c1"), 4) == at_once
    clock.advance(minutes=5)
    assert holds(engine.conversation("c1"), 2) == later


def test_a_call_that_was_never_repeated_excuses_none_an_hour_later(engine, add, clock):
    add("tests_first", hold=True, repeat=True)
    assert "repeat the call" in engine.conversation("c1").on_before_tool("Bash", PUSH).text
    clock.advance(hours=1)
    assert holds(engine.conversation("c1"), 2) == [True, False]


@pytest.mark.parametrize(("can_hold", "before"), [(True, ["held"]), (False, [])])
def test_a_host_that_takes_no_text_before_a_tool_gets_the_rest_after_it(runtime, add, can_hold, before):
    add("held", hold=True, priority=1)
    add("plain")
    host = Host("x", frozenset({"tool_success"}), holds=can_hold)
    first, second = (
        handled(runtime.scope(), "c1", Event(kind, "", ("bash",), PUSH), host)
        for kind in ("before_tool", "tool_success")
    )
    assert (fired(first), first.hold, second.hold) == (before, can_hold, False)
    assert sorted(fired(first) + fired(second)) == ["held", "plain"]


def test_hold_is_written_back_and_means_nothing_after_a_tool():
    rule = read_rule(rule_text("a", "pre_tool", hold=True), "a.md").rule
    assert read_rule(to_markdown(rule), "a.md").rule.hold
    rule, (warning,) = read_rule(rule_text("a", "post_tool", hold=True), "a.md")
    assert not rule.hold
    assert "fires before a tool runs" in warning.say("en")
