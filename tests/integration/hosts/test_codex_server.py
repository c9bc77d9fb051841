"""Which conversations Codex's MCP server will wake."""

import pytest

from mindyou import MindyouError
from mindyou.hosts import installing, registry
from mindyou.hosts.codex import server
from tests.support.chats import handled


@pytest.fixture(autouse=True)
def codex(throw_away_home, monkeypatch):
    program = throw_away_home / "codex"
    program.write_text("#!/bin/sh\necho no such thread >&2; exit 1\n")
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(throw_away_home))
    monkeypatch.setattr(server, "_seen_ids", set())
    installing.install("codex")
    server.declared.cache_clear()


@pytest.fixture
def tell(runtime):
    def tell(*names, conversation="a"):
        for name in names:
            payload = {"hook_event_name": name, "session_id": conversation}
            handled(runtime.scope(), *registry.payloads("codex").read(payload))
        return server.wakeable(runtime.scope(), [])

    return tell


def test_only_open_conversations_of_the_same_codex_are_woken(tell, engine, clock):
    engine.conversation("elsewhere").on_start()
    assert tell("SessionStart") == ["a"]
    assert sorted(tell("SessionStart", conversation="b")) == ["a", "b"]
    clock.advance(hours=9)
    assert tell("SessionEnd", conversation="b") == ["a"]


def test_conversation_is_given_up_after_esc_and_in_a_stuck_turn(tell, clock):
    assert tell("UserPromptSubmit", "Interrupt") == []
    assert tell("UserPromptSubmit") == ["a"]
    clock.advance(minutes=10)
    assert tell() == []
    assert tell("Stop") == ["a"]


def test_nothing_is_woken_where_a_conversation_outlives_the_terminal(tell, throw_away_home):
    (throw_away_home / ".codex/config.toml").write_text("thread_unload_delay_secs = 60\n")
    assert tell("SessionStart") == []


def test_refusal_of_the_queue_is_raised_with_its_cause():
    with pytest.raises(MindyouError, match="no such thread"):
        server.wake("a", "text")
