import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mindyou.engine import channels, configuring
from mindyou.engine.reminders import lookup
from mindyou.transfer import importing


@pytest.fixture
def samples():
    return Path(__file__).with_name("samples")


@pytest.fixture
def bring(runtime, tmp_path):
    """Imports a path, a text, bytes or a JSON value, and returns the report."""

    def bring(source, *, into=runtime, name="source", **options):
        if not isinstance(source, Path):
            content = source if isinstance(source, str | bytes) else json.dumps(source, ensure_ascii=False)
            source = tmp_path / name
            source.write_bytes(content if isinstance(content, bytes) else content.encode())
        scope = into.scope()
        return importing.import_sources(scope, importing.recognise(scope, str(source)), **options)

    return bring


@pytest.fixture
def stored(runtime):
    return lambda of=runtime: lookup.everything(of.scope(), closed_too=True)


@pytest.fixture
def phone(runtime):
    """A default channel. No worker runs, so nothing is ever sent to it."""
    configuring.set_any(runtime.scope(), "allow_private_channels", True)
    return channels.add(
        runtime.scope(), "phone", "http://127.0.0.1:9/tok3n", kind="webhook", secret="s1gn", default=True
    )


@pytest.fixture
def life_log(tmp_path):
    """Makes a Hermes database of (id, content, task_date, status, priority) rows."""

    def life_log(*rows, name="life_log.db"):
        with closing(sqlite3.connect(tmp_path / name)) as db, db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS tasks (id INTEGER PRIMARY KEY, content TEXT, task_date DATE,"
                " status TEXT, priority INTEGER, recurring INTEGER DEFAULT 1)"
            )
            whole = [(*row, *(None, "pending", 0)[len(row) - 2 :]) for row in rows]
            db.executemany("REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, 1)", whole)
        return tmp_path / name

    return life_log
