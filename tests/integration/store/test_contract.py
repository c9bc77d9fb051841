"""What the queries may rely on, from either database."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time

import pytest

from mindyou import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.store import reminders, state

NOW = datetime(2027, 1, 4, 2, 0, 0, 123_000, tzinfo=UTC)
AWKWARD = ["NULL", "", " ", 'a"b', "a\\", '\\"', "{x,y}", "'; DROP TABLE state; --", "$1 ? %s", "行\n\t🎉", "[1]"]


@pytest.fixture
def db(runtime):
    return runtime.db


def reminder(number, text="tea", **fields):
    return Reminder("ann", number, "title", text, "en", "user", NOW, NOW, **fields)


def test_reminders_come_back_as_they_were_stored(db):
    weekly = Schedule("weekly", "Asia/Shanghai", start=NOW, clock=time(9, 30), weekdays=(1, 5), workdays=True)
    stored = [reminder(1), reminder(2, schedule=weekly, scheduled_at=NOW, channels=("手机", "b"), bound=True, nag=60)]
    reminders.insert(db, stored)
    assert reminders.of_owner(db, "ann") == stored


def test_awkward_text_stays_text_when_inserted_and_updated(db):
    stored = [reminder(number, text, source=text) for number, text in enumerate(AWKWARD, 1)]
    reminders.insert(db, stored)
    assert reminders.of_owner(db, "ann") == stored
    changed = [each._replace(text=text, source=None) for each, text in zip(stored, reversed(AWKWARD), strict=True)]
    reminders.TABLE.update(db, changed, ["text", "source"])
    assert reminders.of_owner(db, "ann") == changed


def test_a_question_mark_or_percent_in_a_literal_is_no_placeholder(db):
    assert db.rows("SELECT 'why?', '100%', 'it''s?' WHERE 1 = ?", (1,)) == [("why?", "100%", "it's?")]


def test_text_sorts_by_code_point(db):
    db.run_many("INSERT INTO owners VALUES (?, 1)", [("b",), ("一",), ("B",), ("a",)])
    assert db.rows("SELECT owner FROM owners ORDER BY owner") == [("B",), ("a",), ("b",), ("一",)]


def test_a_sum_is_an_integer(db):
    reminders.insert(db, [reminder(1), reminder(2)])
    assert repr(db.rows("SELECT SUM(id), AVG(id) FROM reminders")) == "[(3, 1.5)]"


def test_run_counts_the_rows_changed(db):
    reminders.insert(db, [reminder(1), reminder(2)])
    assert db.run("UPDATE reminders SET important = ? WHERE created_at = ?", (True, NOW)) == 2


def test_an_exception_undoes_the_transaction(db):
    with pytest.raises(KeyError), db.transaction("ann"):
        state.write(db, "ann", "x", 1)
        with db.transaction("ann"):
            state.write(db, "ann", "y", 2)
        raise KeyError
    assert (state.read(db, "ann", "x"), state.read(db, "ann", "y")) == (None, None)


def test_a_failed_inner_transaction_leaves_the_outer_one_whole(db):
    with db.transaction("ann"):
        reminders.insert(db, [reminder(1)])
        with contextlib.suppress(MindyouError), db.transaction("ann"):
            reminders.insert(db, [reminder(2)])
            reminders.insert(db, [reminder(1)])
        reminders.insert(db, [reminder(3)])
    assert [each.id for each in reminders.of_owner(db, "ann")] == [1, 3]


def test_many_rows_are_stored_all_or_not_at_all(db):
    with pytest.raises(MindyouError):
        db.run_many("INSERT INTO owners VALUES (?, 1)", [("a",), ("b",), ("a",)])
    assert db.rows("SELECT owner FROM owners") == []


def test_transactions_of_one_owner_run_in_turn(db):
    def count_up(_):
        with db.transaction("ann"):
            state.write(db, "ann", "count", (state.read(db, "ann", "count") or 0) + 1)

    with ThreadPoolExecutor(16) as threads:
        list(threads.map(count_up, range(100)))
    assert state.read(db, "ann", "count") == 100


def test_a_missing_table_is_damage(db):
    db.run("DROP TABLE state")
    with pytest.raises(MindyouError) as refusal:
        state.read(db, "ann", "x")
    assert refusal.value.code == "store_damaged"


def test_a_sound_store_reports_no_damage(db):
    assert db.damage() == []


def test_the_write_check_leaves_nothing_behind(db):
    before = db.rows("SELECT * FROM state")
    db.check_writable()
    assert db.rows("SELECT * FROM state") == before


def test_a_closed_store_refuses(db):
    db.close()
    with pytest.raises(MindyouError) as refusal:
        state.read(db, "ann", "x")
    assert refusal.value.code == "store_unavailable"
