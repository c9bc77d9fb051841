"""schemathesis, on the server's own OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest

from mindyou.engine import configuring
from tests.support import commands
from tests.support.firing import fire_all_due

SCHEMATHESIS = str(Path(sys.executable).with_name("schemathesis"))
# The first two would look up or send to whatever address was made up, and the others hold the request open.
LEFT_OUT = ("add_channel", "test_channel", "stream_deliveries", "wait_for_wake")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture
def database_url(postgres_url):
    """PostgreSQL refuses more values than SQLite does."""
    return postgres_url


def test_no_generated_request_gets_a_server_error_or_an_undocumented_answer(server, runtime, engine, clock):
    configuring.set_any(runtime.scope(), "requests_per_minute", 1_000_000)
    for options in ({"after": 60, "conversation": "c"}, {"every": 60}, {"cron": "0 9 * * *"}, {}):
        engine.add("something to find", **options)
    clock.advance(minutes=1)
    fire_all_due(runtime)
    command = [
        *(SCHEMATHESIS, "run", f"{server.url}/api/v1/openapi.json", "--checks", CHECKS, "--no-color"),
        *("--header", f"Authorization: Bearer {server.token('local')}", "--phases", "examples,fuzzing"),
        *("--seed", "1", "--max-examples", "20", "--generation-database", "none"),
        *(part for name in LEFT_OUT for part in ("--exclude-operation-id", name)),
    ]
    done = subprocess.run(command, capture_output=True, text=True, env=commands.environment())
    assert done.returncode == 0, done.stdout + done.stderr
    operations = sum(map(len, server.app.openapi()["paths"].values()))
    assert f"Tested: {operations - len(LEFT_OUT)}" in done.stdout, done.stdout
