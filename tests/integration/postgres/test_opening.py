"""Connecting and migrating."""

import contextlib
import socket
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from mindyou import Engine, MindyouError
from mindyou.model.errors import StoreUnwritableError
from mindyou.store import migrations
from mindyou.store.opening import connect_shared
from tests.support.commands import environment, mindyou


def refusal(url):
    with pytest.raises(MindyouError) as raised:
        Engine(database_url=url)
    return raised.value


def run(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def python(script, **extra):
    done = subprocess.run([sys.executable, "-c", script], env=environment(**extra), capture_output=True, text=True)
    return done.stdout + done.stderr


def test_stores_opened_together_migrate_once(cluster):
    together = threading.Barrier(8)

    def add(url):
        together.wait()
        with Engine(database_url=url) as engine:
            return engine.add("tea", after=600).id

    with cluster.database() as url, ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(add, [url] * 8)) == list(range(1, 9))
        assert run(url, "SELECT version FROM mindyou_schema") == [(migrations.latest(),)]


def test_a_newer_store_is_refused_untouched(postgres_url):
    run(postgres_url, "UPDATE mindyou_schema SET version = 9999")
    assert refusal(postgres_url).code == "store_too_new"
    assert run(postgres_url, "SELECT version FROM mindyou_schema") == [(9999,)]


def test_an_upgrade_is_all_or_nothing(postgres_url, monkeypatch):
    version = migrations.latest()
    steps = ["ALTER TABLE owners ADD COLUMN mood TEXT", "ALTER TABLE owners ADD COLUMN owner TEXT"]
    monkeypatch.setattr(migrations, "latest", lambda: version + 1)
    monkeypatch.setattr(migrations, "statements", lambda after, serial: steps)
    assert refusal(postgres_url).code == "store_unavailable"
    assert run(postgres_url, "SELECT version FROM mindyou_schema") == [(version,)]
    steps.pop()
    with contextlib.closing(connect_shared(postgres_url)) as db:
        assert db.rows("SELECT version, (SELECT COUNT(mood) FROM owners) FROM mindyou_schema") == [(version + 1, 0)]


def test_a_database_with_someone_elses_tables_is_left_alone(cluster):
    with cluster.database() as url:
        run(url, "CREATE TABLE reminders (note TEXT)")
        assert "not mindyou's (reminders)" in str(refusal(url))
        assert run(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("reminders",)]


def test_a_database_that_cannot_hold_chinese_is_refused(cluster):
    with cluster.database("TEMPLATE template0 ENCODING 'LATIN1'") as url:
        assert "encoded in LATIN1" in str(refusal(url))


def test_a_schema_named_in_the_url_is_a_store_of_its_own(postgres_url):
    run(postgres_url, "CREATE SCHEMA apart")
    with Engine(database_url=f"{postgres_url}&options=-csearch_path%3Dapart") as engine:
        engine.add("tea", after=600)
    assert run(postgres_url, "SELECT (SELECT COUNT(*) FROM apart.reminders), COUNT(*) FROM reminders") == [(1, 0)]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("postgresql://ann:hunter2@/store?host={nowhere}", "store_unavailable"),
        ("postgresql:///store?host={nowhere}&password=hunter2", "store_unavailable"),
        ("postgresql://ann:x@hunter2@/store?host={nowhere}", "store_unavailable"),
        ("postgresql://ann:x/hunter2@/store?host={nowhere}", "invalid_config"),
        ("postgresql://ann:hunter2%zz@/store?host={nowhere}", "invalid_config"),
        ("postgresql://ann:hunter2@[/store?host={nowhere}", "invalid_config"),
        ("mysql://ann:hunter2@/store", "invalid_config"),
        ("password=hunter2 host={nowhere}", "invalid_config"),
    ],
)
def test_a_url_that_fails_never_shows_its_password(url, code, tmp_path, throw_away_home):
    error = refusal(url.format(nowhere=tmp_path))
    assert error.code == code
    assert "hunter2" not in "".join(traceback.format_exception(error)) + error.explain("zh")
    assert not (throw_away_home / ".mindyou" / "mindyou.db").exists()


def test_a_server_that_never_answers_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "timeout" in str(refusal(f"postgresql://127.0.0.1:{silent.getsockname()[1]}/store"))


def test_a_read_only_database_is_named_as_such(postgres_url):
    with contextlib.closing(connect_shared(f"{postgres_url}&options=-cdefault_transaction_read_only%3Don")) as db:
        assert db.damage() == []
        with pytest.raises(StoreUnwritableError, match="is read-only"):
            db.check_writable()


def test_an_ordinary_role_that_owns_the_database_is_enough(cluster):
    cluster.run("CREATE ROLE ordinary LOGIN")
    with cluster.database("OWNER ordinary") as url, Engine(database_url=url.replace("mindyou@", "ordinary@")) as engine:
        assert engine.run(engine.add("tea", after=600).id).due_since


def test_doctor_names_the_store_without_its_password(postgres_url):
    url = postgres_url.replace("mindyou@", "mindyou:hunter2@")
    printed = mindyou("doctor", env={"MINDYOU_DATABASE_URL": url}).stdout
    assert "postgresql://mindyou@" in printed
    assert "hunter2" not in printed


def test_a_missing_driver_says_how_to_get_it(postgres_url):
    script = "import sys; sys.modules['psycopg'] = None; import mindyou; mindyou.Engine()"
    assert "`postgres` extra" in python(script, MINDYOU_DATABASE_URL=postgres_url)


def test_the_local_store_loads_no_driver():
    assert python("import sys, mindyou; mindyou.Engine().list(); print('psycopg' in sys.modules)") == "False\n"


def test_a_process_that_never_waits_has_one_connection_and_no_listener(runtime):
    before = set(threading.enumerate())
    runtime.scope().settings  # noqa: B018
    with runtime.db.transaction("ann"):
        sql = (
            "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'mindyou'"
        )
        assert runtime.db.rows(sql) == [(1,)]
    assert set(threading.enumerate()) <= before


def test_a_program_that_never_closes_its_engine_exits_quietly(postgres_url):
    script = "import mindyou; engine = mindyou.Engine(); print(engine.list())"
    assert python(script, MINDYOU_DATABASE_URL=postgres_url) == "[]\n"
