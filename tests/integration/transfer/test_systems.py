"""The data of the systems that mindyou replaces."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from mindyou.engine.reminders import lookup
from mindyou.engine.rules import library
from mindyou.model.errors import MindyouError
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due


def test_smart_reminders_keep_their_ids_dates_and_words(bring, samples, stored):
    bring(samples / "pending.json")
    bring(samples / "history.json")
    ahead, overdue, undated, done = stored()
    assert (ahead.alias, ahead.next_at, ahead.timed) == ("rem_20270103_091500_120", shanghai("2027-01-05 05:00"), False)
    assert ahead.created_at == shanghai("2027-01-03 09:15:00.120")
    assert (overdue.due_since, overdue.next_at) == (shanghai("2026-12-28 05:00"), None)
    assert (undated.schedule, undated.time_text) == (None, "有空的时候")
    assert (done.status, done.closed_at) == ("done", shanghai("2026-12-02 11:30"))


def test_two_smart_reminders_with_one_id_both_arrive_once(bring, stored, engine):
    twins = [{"id": "rem_1", "time_raw": words, "time_parsed": None, "action": "吃药"} for words in ("早上", "晚上")]
    bring(twins)
    engine.edit(1, text="吃两片")
    assert bring(twins[::-1]).present == 2
    assert [each.time_text for each in stored()] == ["早上", "晚上"]


def test_an_impossible_date_that_smart_reminder_stored_is_kept_as_words(bring, stored):
    report = bring([{"id": "rem_1", "time_raw": "2026-13-45", "time_parsed": "2026-13-45", "action": "交税"}])
    assert (stored()[0].schedule, stored()[0].time_text, len(report.notes)) == (None, "2026-13-45", 1)


def test_hermes_tasks_become_todos_under_their_numbers(bring, life_log, stored, engine):
    bring(
        life_log((13, "刷墙", None, "pending", 1), (4, "量窗帘", "2027-01-09"), (7, "订砖", "2026-05-01", "completed"))
    )
    assert [(each.id, each.status, each.important, each.until_done) for each in stored()] == [
        (4, "active", False, True),
        (7, "done", False, True),
        (13, "active", True, True),
    ]
    assert stored()[0].next_at == shanghai("2027-01-09 05:00")
    assert engine.add("next").id == 14


def test_a_number_that_was_ever_used_is_not_given_again(bring, life_log, stored, engine):
    engine.add("kept")
    engine.delete(engine.add("deleted").id)
    path = life_log((1, "one"), (2, "two"), (3, "three"))
    assert bring(path, dry_run=True).renumbered == bring(path).renumbered == [(1, 4, "one"), (2, 5, "two")]
    assert {each.id: each.text for each in stored()} == {1: "kept", 3: "three", 4: "one", 5: "two"}
    assert bring(path).present == 3


def test_a_mended_row_still_gets_its_number(bring, life_log, engine):
    assert len(bring(life_log((1, "one"), (2, "two", "01/02/2027"), (3, "three"))).refused) == 1
    path = life_log((2, "two", "2027-02-01"))
    assert bring(path).renumbered == []
    engine.delete(2)
    assert bring(path).renumbered == [(2, 4, "two")]


def test_two_hermes_databases_do_not_hide_each_other(bring, life_log, stored):
    bring(life_log((1, "at home")))
    bring(life_log((1, "at work"), name="other.db"))
    assert [each.text for each in stored()] == ["at home", "at work"]


def test_a_huge_number_does_not_use_up_the_counter(bring, life_log):
    assert bring(life_log((2**63 - 1, "last"))).renumbered == [(2**63 - 1, 1, "last")]


def test_rows_in_a_write_ahead_log_are_read_and_no_file_is_touched(bring, life_log, stored, tmp_path):
    def files():
        return {path.name: (path.stat().st_size, path.stat().st_mtime_ns) for path in tmp_path.iterdir()}

    path = life_log((1, "checkpointed"))
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("INSERT INTO tasks (id, content) VALUES (2, CAST(? AS TEXT))", ("只在日志里".encode("gbk"),))
        before = files()
        bring(path)
        assert files() == before and before["life_log.db-wal"][0]
    bring(path)
    assert list(files()) == ["life_log.db"]
    assert [each.text for each in stored()] == ["checkpointed", "只在日志里"]


def test_dsh_tasks_keep_their_time_zone_state_and_conversation(bring, samples, stored):
    report = bring(samples / "schedule.json")
    every, daily, ended, _, paused, unbound, _ = stored()
    assert (every.title, every.conversation, every.bound) == ("构建", "s1", True)
    assert every.next_at == shanghai("10:07:13.500")
    assert (daily.schedule.zone, daily.next_at) == ("Asia/Kolkata", shanghai("11:30"))
    assert (ended.status, ended.closed_by, ended.next_at) == ("ended", "delivery", None)
    assert (paused.status, paused.scheduled_at) == ("paused", datetime.fromisoformat("2027-01-08T22:00Z"))
    assert (unbound.bound, unbound.schedule.until) == (False, shanghai("2027-02-28 09:00"))
    assert [note.message.key for note in report.notes] == ["transfer.dsh_new_conversation"]


def test_a_dsh_interval_stays_on_its_grid(bring, samples, runtime, clock, engine):
    bring(samples / "schedule.json")
    clock.set("10:30")
    fire_all_due(runtime)
    assert engine.get(1).next_at == shanghai("10:37:13.500")


def test_dsh_history_is_kept_and_not_delivered_again(bring, samples, runtime, stored, engine):
    bring(samples / "schedule.json")
    history = lookup.history(runtime.scope(), stored()[1], 10)
    assert [each.text for each in history.deliveries] == ["Write the stand-up note", "旧的说法"]
    assert history.pruned
    assert "stand-up" not in engine.conversation("s1").on_start().text


def test_a_late_dsh_task_delivers_only_its_latest_occurrence(bring, samples, runtime, stored):
    bring(samples / "schedule.json")
    (waiting,) = lookup.history(runtime.scope(), stored()[6], 10).deliveries
    assert (waiting.state, waiting.occurrence_at, waiting.missed) == ("waiting", shanghai("10:00"), 4)
    assert stored()[6].next_at == shanghai("11:00")


def test_dshs_sqlite_backend_holds_the_same_tasks(bring, samples, tmp_path):
    tasks = json.loads((samples / "schedule.json").read_text("utf-8"))["tables"]["tasks"]
    with closing(sqlite3.connect(tmp_path / "dsh.db")) as db, db:
        db.execute("CREATE TABLE u_schedule_tasks (key TEXT, value TEXT)")
        db.executemany("INSERT INTO u_schedule_tasks VALUES (?, ?)", [(key, json.dumps(tasks[key])) for key in tasks])
    assert bring(tmp_path / "dsh.db").reminders == bring(samples / "schedule.json").present == 7


def test_a_later_dsh_version_is_refused(bring):
    with pytest.raises(MindyouError, match="version 3"):
        bring({"unit": {"name": "schedule", "version": 3}, "tables": {"tasks": {}}})


def test_bach_rows_become_rules_that_fire_in_the_same_order(bring, samples, engine):
    bring(samples / "reminders.json")
    text = engine.conversation("c").on_prompt("准备上线").text
    assert text.index("freeze calendar") < text.index("回答尽量简短") < text.index("Office hours")
    assert "freeze" not in engine.conversation("d").on_prompt("hello").text
    assert "Stay on the task" not in engine.conversation("c").on_before_tool("bash", {}).text


def test_unusual_bach_priorities_keep_their_order(bring, runtime, tmp_path):
    rows = [(1, "always", None, "1000", 1000), (2, "always", None, "-3", -3), (3, "always", None, "999", 999)]
    with closing(sqlite3.connect(tmp_path / "bach.db")) as db, db:
        db.execute("CREATE TABLE reminders (id, trigger_condition, trigger_value, message, priority)")
        db.executemany("INSERT INTO reminders VALUES (?, ?, ?, ?, ?)", [*rows, (4, "time_based", "9-5", "never", 1)])
    (refusal,) = bring(tmp_path / "bach.db").refused
    rules = [rule for rule in library.listing(runtime.scope()).rules if rule.origin == "personal"]
    assert [rule.advice for rule in sorted(rules, key=lambda rule: -rule.priority)] == ["-3", "999", "1000"]
    assert "id 4" in refusal.say("en")


def test_an_imported_rule_fires_and_never_replaces_the_owners(bring, samples, engine):
    bring(samples / "careful_push.md")
    changed = (samples / "careful_push.md").read_text("utf-8").replace("分支", "仓库")
    assert "different rule named careful_push" in bring(changed, name="careful_push.md").refused[0].say("en")
    assert "这个分支" in engine.conversation("c").on_prompt("帮我强推").text


def test_a_secret_in_a_rules_advice_is_masked(bring, runtime):
    bring("---\nname: db\ntrigger_event: always\n---\nThe password is hunter2abc\n")
    assert "hunter2abc" not in library.text_of(runtime.scope(), library.get(runtime.scope(), "db"))
