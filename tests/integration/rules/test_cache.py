from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from mindyou import Engine
from mindyou.engine import configuring, faults
from mindyou.engine.rules import library
from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.runtime import Runtime
from tests.support.chats import ids, turn
from tests.support.rules import fired, rule_text, write_rule


def count(runtime, table):
    return runtime.db.rows(f"SELECT COUNT(*) FROM {table}")[0][0]


@pytest.fixture
def rebuilds(monkeypatch):
    seen, rebuild = [], RuleSet._rebuild
    monkeypatch.setattr(RuleSet, "_rebuild", lambda rule_set: seen.append(rule_set) or rebuild(rule_set))
    return seen


def test_an_edit_takes_effect_at_the_next_event_and_the_old_set_is_dropped(engine, runtime, project, rebuilds):
    chat = engine.conversation("c1")
    for advice in ("One.", "Two.", "Six."):
        path = write_rule(project / ".mindyou/rules", "style", "always", advice)
        assert advice in turn(chat, "hello").text
    assert (len(rebuilds), count(runtime, "rule_sets"), count(runtime, "cached_rules")) == (3, 1, 9)
    path.unlink()
    assert fired(turn(chat, "hello")) == []


def test_projects_and_owners_without_rules_share_a_set(database_url, clock, tmp_path, monkeypatch, rebuilds):
    for owner in ("ann", "bob"):
        (tmp_path / owner).mkdir()
        monkeypatch.chdir(tmp_path / owner)
        with Engine(database_url=database_url, owner=owner, clock=clock) as engine:
            turn(engine.conversation("c1"), "hello")
    assert len(rebuilds) == 1


def test_one_owners_rules_never_fire_for_another(database_url, clock, runtime):
    for owner in ("ann", "bob"):
        library.add(runtime.scope(owner), rule_text(f"of_{owner}", "always"))
    for owner, expected in (("ann", ["of_ann"]), ("bob", ["of_bob"]), ("local", [])):
        with Engine(database_url=database_url, owner=owner, clock=clock) as engine:
            assert fired(engine.conversation("c1").on_prompt("hello")) == expected


def test_the_set_of_a_project_that_is_no_longer_used_goes_in_time(engine, runtime, clock, tmp_path, monkeypatch):
    for name, days, sets in (("a", 0, 1), ("b", 1, 2), ("c", 30, 1)):
        write_rule(tmp_path / name / ".mindyou/rules", name, "always")
        monkeypatch.chdir(tmp_path / name)
        clock.advance(days=days)
        assert fired(turn(engine.conversation(name), "hello")) == [name]
        assert count(runtime, "rule_sets") == sets


def test_rebuilds_at_the_same_time_leave_one_whole_set(database_url, clock, runtime, project):
    for number in range(450):
        write_rule(project / ".mindyou/rules", f"r{number}", "user_intent", keywords=f"word{number}")

    def ask(number):
        with Engine(database_url=database_url, clock=clock) as engine:
            return fired(engine.conversation(f"c{number}").on_prompt(f"word{number}"))

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, (0, 200, 449))) == [["r0"], ["r200"], ["r449"]]
    assert count(runtime, "cached_rules") == 458
    (project / ".mindyou/rules/r0.md").unlink()
    assert (ask(99), count(runtime, "cached_rules")) == (["r99"], 457)


def test_a_set_that_lost_its_rules_is_built_again(engine, runtime):
    turn(engine.conversation("c1"), "hello")
    runtime.db.run("DELETE FROM cached_rules")
    assert fired(engine.conversation("c1").on_tool("bash", "No space left on device", failed=True)) == ["disk_space"]


@pytest.mark.parametrize(
    "damage", ["UPDATE rule_indexes SET body = '{'", "DROP TABLE rule_marks", "DROP TABLE rule_tallies"]
)
def test_a_fault_in_rules_costs_no_reminder(engine, runtime, clock, damage):
    library.add(runtime.scope(), rule_text("style", "always"))
    chat = engine.conversation("c1")
    turn(chat, "hello")
    reminder = engine.add("check the build", after=60, conversation="c1")
    runtime.db.run(damage)
    clock.advance(minutes=2)
    assert ids(turn(chat, "hello")) == [reminder.id]
    assert ids(turn(chat, "hello")) == []
    assert {fault.during for fault in faults.since(runtime.home, clock.now - timedelta(days=36500))} == {"rules"}


@pytest.mark.parametrize("prompt", ["GIT", "gİt", "gıt", "go " * 400_000 + "git"], ids=["upper", "İ", "ı", "long"])
def test_the_gate_lets_through_whatever_the_matcher_takes(engine, runtime, prompt):
    library.add(runtime.scope(), rule_text("git", "user_intent", keywords="git"))
    assert fired(engine.conversation("c1").on_prompt(prompt)) == ["git"]


def test_the_switch_stops_rules(engine, runtime):
    library.add(runtime.scope(), rule_text("welcome", "user_intent", keywords="hello"))
    chat = engine.conversation("c1")
    configuring.switch(runtime.scope(), on=False)
    assert turn(chat, "hello").text == ""
    configuring.switch(runtime.scope(), on=True)
    assert fired(turn(chat, "bye")) == []
    assert fired(turn(chat, "hello")) == ["welcome"]


def test_an_event_takes_its_folders_from_values_and_not_from_the_process(database_url, clock, project, monkeypatch):
    (project / ".git").mkdir()
    write_rule(project / ".mindyou/rules", "shared", "always")
    write_rule(project / "more", "extra", "always")
    monkeypatch.setenv("MINDYOU_REMINDERS_DIR", "more")
    with Runtime(database_url=database_url, clock=clock) as runtime:
        monkeypatch.delenv("MINDYOU_REMINDERS_DIR")
        monkeypatch.setenv("HOME", str(project))

        def names(folder):
            return {rule.name for rule in library.listing(runtime.scope(), folder).rules if rule.origin != "built-in"}

        assert names(".") == {"extra"}
        monkeypatch.chdir(project.parent)
        assert names(str(project / "src")) == {"shared", "extra"}
