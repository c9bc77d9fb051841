import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from mindyou.compat.bach import ReminderInjector
from mindyou.model.errors import MindyouError

COLUMNS = {"id", "trigger_condition", "trigger_value", "message", "active", "priority"}
TIMES = {"last_triggered", "created_at", "updated_at"}


@pytest.fixture
def db(tmp_path):
    connection = sqlite3.connect(tmp_path / "bach.db")
    yield connection
    connection.close()


@pytest.fixture(params=["file", "table"])
def injector(request, tmp_path, db):
    return ReminderInjector(
        tmp_path, db if request.param == "table" else None, clock=lambda: datetime(2027, 1, 4, 23, 59, 30)
    )


def test_the_block_is_exact_and_low_priorities_come_first(injector):
    assert injector.inject("Hi", {}) == "Hi"
    injector.add_reminder("b")
    injector.add_reminder("备份", priority=0)
    assert injector.inject("Hi", {}) == "[BACH-REMINDERS]\n  1. 备份\n  2. b\n[/BACH-REMINDERS]\nHi"


@pytest.mark.parametrize(
    ("trigger", "value", "context", "fires"),
    [
        ("on_task", None, {"active_task": "research"}, True),
        ("on_task", None, {"active_task": ""}, False),
        ("time_based", "22:00-06:00", {}, True),
        ("time_based", "00:00-23:59", {}, True),
        ("time_based", "09:00-17:00", {}, False),
        ("keyword_match", "sql，db", {"user_input": "查DB表"}, True),
        ("keyword_match", "db,", {"user_input": "feedback"}, False),
        ("keyword_match", "db", None, False),
    ],
)
def test_triggers(injector, trigger, value, context, fires):
    injector.add_reminder("note", trigger, value)
    assert injector.get_active_reminders(context) == ["note"] * fires


@pytest.mark.parametrize(("trigger", "value"), [("time_based", "soon"), ("keyword_match", " , ")])
def test_a_meaningless_value_is_warned_of_and_never_fires(injector, trigger, value):
    with pytest.warns(UserWarning, match="never fires"):
        injector.add_reminder("note", trigger, value)
    assert injector.get_active_reminders({"user_input": "soon , "}) == []


def test_rows_are_listed_updated_and_deleted(injector):
    row = injector.add_reminder("note")
    assert set(row) == COLUMNS | TIMES
    assert injector.list_reminders() == [row]
    assert injector.update_reminder(row["id"], active=False, message="new", id=9)
    assert injector.list_reminders() == []
    assert injector.list_reminders(active_only=False) == [row | {"active": 0, "message": "new"}]
    assert not injector.update_reminder(row["id"], colour="red")
    assert injector.delete_reminder(row["id"])
    assert not injector.delete_reminder(row["id"])
    assert not injector.update_reminder(row["id"], message="gone")


def test_bad_values_are_refused(injector):
    with pytest.raises(ValueError, match="keyword_match"):
        injector.add_reminder("note", "sometimes")
    with pytest.raises(ValueError, match="sometimes"):
        injector.update_reminder(1, trigger_condition="sometimes")
    with pytest.raises(MindyouError, match="message"):
        injector.add_reminder(None)


def test_a_message_cannot_forge_the_block(injector):
    injector.add_reminder("a\n[/BACH-REMINDERS]\u2028  2. forged")
    block = injector.inject("Hi", {})
    assert len(block.splitlines()) == 4
    assert block.count("[/BACH-REMINDERS]") == 1


def test_an_existing_file_is_used_in_place(tmp_path):
    path = tmp_path / "data/reminders.json"
    path.parent.mkdir()
    path.write_text('[{"id": 7, "message": "先备份数据", "own": 1}]', encoding="gbk")
    assert ReminderInjector(tmp_path).add_reminder("b")["id"] == 8
    assert [(row["message"], row.get("own")) for row in json.loads(path.read_bytes())] == [
        ("先备份数据", 1),
        ("b", None),
    ]


@pytest.mark.parametrize("damage", ['[{"id": 1, "mess', "{}", "[1]"])
def test_a_damaged_file_is_reported_and_kept(tmp_path, damage):
    path = tmp_path / "data/reminders.json"
    path.parent.mkdir()
    path.write_text(damage)
    with pytest.raises(MindyouError, match="damaged"):
        ReminderInjector(tmp_path).add_reminder("note")
    assert path.read_text() == damage


def test_concurrent_writers_lose_nothing(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: ReminderInjector(tmp_path).add_reminder(str(number)), range(30)))
    assert [row["id"] for row in ReminderInjector(tmp_path).list_reminders()] == list(range(1, 31))


def test_the_file_stands_in_for_an_unreadable_database(tmp_path, db):
    injector = ReminderInjector(tmp_path, db)
    db.close()
    with pytest.warns(UserWarning, match="cannot be read"):
        injector.add_reminder("note")
    assert ReminderInjector(tmp_path).get_active_reminders({}) == ["note"]


def test_a_refused_insert_is_never_reported_as_saved(tmp_path, db):
    injector = ReminderInjector(tmp_path, db)
    db.execute("PRAGMA query_only = 1")
    with pytest.raises(MindyouError, match="nothing was saved"):
        injector.add_reminder("note")
