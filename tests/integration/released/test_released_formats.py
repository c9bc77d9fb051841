"""Each folder here is what a release stored. They are never regenerated: every later version must open them whole."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import psycopg
import pytest

from mindyou import Engine
from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.reminders.views import as_json
from mindyou.engine.runtime import Runtime
from mindyou.engine.server import tokens
from mindyou.store import migrations
from mindyou.store.database import places
from mindyou.transfer import exporting, importing
from tests.support.chats import ids
from tests.support.clock import Clock

OWNER = "member"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format*")), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def contents(release):
    return json.loads((release / "contents.json").read_text(encoding="utf-8"))


@pytest.fixture
def opened(release, tmp_path, database_url, monkeypatch):
    """The arguments that open the release's store, which is still in its own format."""
    shutil.copy(release / "mindyou.db", tmp_path)
    if database_url:
        with psycopg.connect(database_url, autocommit=True) as emptying:
            emptying.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        with closing(sqlite3.connect(tmp_path / "mindyou.db")) as source, monkeypatch.context() as as_released:
            ((version,),) = source.execute("PRAGMA user_version")
            files = {number: name for number, name in migrations._files().items() if number <= version}
            as_released.setattr(migrations, "_files", lambda: files)
            with Runtime(tmp_path, database_url) as runtime:
                copy_rows(source, runtime.db)
    return {"home": tmp_path, "database_url": database_url, "owner": OWNER, "clock": Clock("12:30")}


def copy_rows(source, db):
    """Both databases have the same tables, so these are the rows that the release would have written to PostgreSQL."""
    for (table,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"):
        rows = source.execute(f"SELECT * FROM {table}")
        columns = [column[0] for column in rows.description]
        db.run(f"DELETE FROM {table}")
        insert = f"INSERT INTO {table} ({', '.join(columns)}) OVERRIDING SYSTEM VALUE VALUES ({places(columns)})"
        db.run_many(insert, rows.fetchall())
        if "id" in columns and (sequence := db.rows("SELECT pg_get_serial_sequence(?, 'id')", (table,))[0][0]):
            db.rows(f"SELECT setval(?, MAX(id)) FROM {table}", (sequence,))


def narrowed(found, expected):
    """Later versions may add fields."""
    if isinstance(expected, list):
        return [narrowed(*pair) for pair in zip(found, expected, strict=True)]
    return {key: narrowed(found[key], expected[key]) for key in expected} if isinstance(expected, dict) else found


def test_store_has_every_reminder_and_delivery(opened, contents):
    with Engine(**opened) as engine:
        found = [
            {**as_json(each), "deliveries": list(map(as_json, engine.deliveries(each.id)))}
            for each in engine.list(all=True)
        ]
    assert narrowed(found, contents["reminders"]) == contents["reminders"]


def test_store_goes_on_working(opened, contents):
    with Engine(**opened) as engine:
        injection = engine.conversation("c1").on_prompt("is the kiln ready?")
        texts = [engine.get(each).text for each in ids(injection)]
        assert texts == ["poll", "check the build", "buy milk"]
        assert "Let the kiln cool first." in injection.text
        assert engine.add("new", after=60).id == contents["reminders"][-1]["id"] + 2
        opened["clock"].advance(days=400)
        engine.conversation("c2").on_start()
        assert all(each.next_at is None or each.next_at > opened["clock"]() for each in engine.list())


def test_store_keeps_settings_channels_digest_and_tokens(opened, contents):
    with Runtime(**opened) as runtime:
        scope = runtime.scope()
        assert scope.settings.quiet_hours == "22:00-08:00"
        assert [(each.name, each.signed, each.daily_quota) for each in channels.listing(scope)] == [("phone", True, 50)]
        assert scheduling.current(scope).channel == "phone"
        assert tokens.find(runtime, contents["token"]).owner == OWNER


def test_export_is_imported_whole(release, contents):
    with Runtime(owner=OWNER, clock=Clock("12:30")) as runtime:
        importing.import_sources(runtime.scope(), importing.recognise(runtime.scope(), str(release / "export.json")))
    fields = ("id", "text", "status", "next_at", "due_since", "kind", "time_zone", "bound")
    expected = [{field: each[field] for field in fields} for each in contents["reminders"]]
    with Engine(owner=OWNER) as engine:
        assert narrowed(list(map(as_json, engine.list(all=True))), expected) == expected


def test_store_is_exported_with_all_that_its_release_wrote(release, opened):
    expected = json.loads((release / "export.json").read_text(encoding="utf-8"))
    with Runtime(**opened) as runtime:
        found = json.loads(exporting.export(runtime.scope(), "json").text)
    assert found.pop("version") >= expected.pop("version")
    assert narrowed(found, expected) == expected


def test_export_loses_no_field_of_a_reminder_or_a_delivery(release):
    expected = json.loads((release / "export.json").read_text(encoding="utf-8"))
    moment = datetime.fromisoformat(expected["exported_at"])
    with Runtime(owner=OWNER, clock=lambda: moment) as runtime:
        importing.import_sources(runtime.scope(), importing.recognise(runtime.scope(), str(release / "export.json")))
        found = json.loads(exporting.export(runtime.scope(), "json").text)
    assert narrowed(found["reminders"], expected["reminders"]) == expected["reminders"]


def test_released_migrations_are_never_edited(contents):
    folder = Path(migrations.__file__).parent
    digests = {
        name: hashlib.sha256((folder / name).read_text().encode()).hexdigest() for name in contents["migrations"]
    }
    assert digests == contents["migrations"]
