import contextlib
import sqlite3

import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from mindyou.model.reminder import Reminder
from mindyou.store import migrations, reminders, state
from mindyou.store.opening import connect
from tests.support.commands import mindyou, mindyou_json
from tests.support.firing import fire_all_due

RULE = "---\ntrigger_event: user_intent\ncondition:\n  keyword: deploy\n---\nRun the tests first.\n"
CHANNEL = ("channel", "add", "phone", "https://push.example/hook", "--kind", "webhook")


@pytest.fixture
def home(throw_away_home):
    return throw_away_home / ".mindyou"


@pytest.fixture
def shared(postgres_url, clock):
    with contextlib.closing(Runtime(database_url=postgres_url, clock=clock)) as runtime:
        yield runtime


def fill(clock, owner, **place):
    with Engine(owner=owner, clock=clock, **place) as engine:
        engine.add('say "NULL" \\ 喝水', every=60)
        engine.add("later", cron="0 9 * * 1", conversation="a")
        engine.delete(engine.add("gone", after=60).id)
        engine.conversation("a").on_start()
    clock.advance(minutes=1)
    with contextlib.closing(Runtime(clock=clock, **place)) as runtime:
        assert fire_all_due(runtime, owner) == 1


def everything(db, table):
    return sorted(db.rows(f"SELECT * FROM {table}"), key=repr)


def test_every_row_arrives_and_the_source_is_untouched(clock, home, postgres_url, shared):
    fill(clock, "local")
    fill(clock, "ann")
    mindyou(*CHANNEL)
    mindyou("token", "create", "ann")
    before = (home / "mindyou.db").read_bytes()
    copied = mindyou_json("copy-store", postgres_url)["rows"]
    assert (home / "mindyou.db").read_bytes() == before
    assert [copied[table] for table in ("reminders", "deliveries", "channels", "tokens")] == [4, 2, 1, 1]
    with contextlib.closing(Runtime()) as local:
        for table in copied.keys() - {"state"}:
            assert everything(shared.db, table) == everything(local.db, table), table


def test_numbering_goes_on_after_the_copy(clock, postgres_url, shared):
    fill(clock, "local")
    assert "Reminders: 2, deliveries: 1" in mindyou("copy-store", postgres_url).stdout
    clock.advance(minutes=1)
    assert fire_all_due(shared) == 1
    with Engine(database_url=postgres_url, clock=clock) as engine:
        assert engine.add("new", after=60).id == 4
    assert shared.db.rows("SELECT id FROM deliveries ORDER BY id") == [(1,), (2,)]


def test_other_owners_join_a_store_that_is_in_use_and_leave_its_switch_alone(clock, postgres_url, shared):
    fill(clock, "ann", database_url=postgres_url)
    fill(clock, "bob")
    mindyou("off")
    mindyou("copy-store", env={"MINDYOU_DATABASE_URL": postgres_url})
    assert shared.db.rows("SELECT owner FROM deliveries ORDER BY id") == [("ann",), ("bob",)]
    assert state.is_on(shared.db, "ann")


@pytest.mark.parametrize(("is_in_use", "woken_through"), [(False, 1), (True, 0)])
def test_nothing_is_copied_that_names_a_delivery_by_an_old_id(clock, postgres_url, shared, is_in_use, woken_through):
    if is_in_use:
        fill(clock, "ann", database_url=postgres_url)
    fill(clock, "bob")
    with Runtime() as local:
        local.db.run("UPDATE conversations SET woken_through = 1")
    assert "answers" not in mindyou_json("copy-store", postgres_url)["rows"]
    assert shared.db.rows("SELECT woken_through FROM conversations WHERE owner = 'bob'") == [(woken_through,)]


def test_a_clash_in_any_table_copies_nothing(clock, postgres_url, shared):
    fill(clock, "local")
    mindyou(*CHANNEL)
    mindyou(*CHANNEL, env={"MINDYOU_DATABASE_URL": postgres_url})
    assert "the same channels" in mindyou("copy-store", postgres_url, expect=1).stderr
    assert everything(shared.db, "reminders") == []


def test_a_second_copy_is_refused(clock, postgres_url):
    fill(clock, "local")
    mindyou("copy-store", postgres_url)
    assert mindyou_json("copy-store", postgres_url, expect=1)["error"]["code"] == "already_exists"


def test_personal_rule_files_become_rules_of_the_store(clock, home, postgres_url):
    fill(clock, "local")
    (home / "rules").mkdir(exist_ok=True)
    (home / "rules" / "careful.md").write_text(RULE)
    (home / "rules" / "broken.md").write_text("---\n[\n---\n")
    copied = mindyou_json("copy-store", postgres_url)
    assert copied["rule_files"] == 1
    assert ["broken.md" in warning for warning in copied["warnings"]] == [True]
    with Engine(home=home / "elsewhere", database_url=postgres_url, clock=clock) as engine:
        assert "Run the tests first." in engine.conversation("b").on_prompt("deploy it").text


def test_an_older_store_is_copied_without_being_upgraded(clock, home, postgres_url, shared, monkeypatch):
    first_only = {1: migrations._files()[1]}
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "_files", lambda: first_only)
        with contextlib.closing(connect(str(home), None)) as old:
            names = [name for (name,) in old.rows("SELECT name FROM pragma_table_info('reminders')")]
            reminders.TABLE.insert(old, [Reminder("local", 1, "old", "old", "en", "user", clock.now, clock.now)], names)
    mindyou("copy-store", postgres_url)
    assert shared.db.rows("SELECT text FROM reminders") == [("old",)]
    with contextlib.closing(sqlite3.connect(home / "mindyou.db")) as source:
        assert source.execute("PRAGMA user_version").fetchone() == (1,)


def test_a_missing_local_store_is_not_created(home, postgres_url):
    assert "no local store" in mindyou("copy-store", postgres_url, expect=1).stderr
    assert not home.exists()
