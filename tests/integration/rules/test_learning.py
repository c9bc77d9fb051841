import json
import os

import pytest

from mindyou.engine.rules import drafts, library
from mindyou.engine.tools import toolbox
from mindyou.engine.tools.tool import Caller
from mindyou.model.event import Host
from tests.support.chats import records, turn
from tests.support.rules import fired

LOCKED = "fatal: Unable to create '/srv/{}/.git/index.lock': File exists."
ADVICE = "Wait for the other git process."


@pytest.fixture
def chat(engine, project):
    return engine.conversation("c1")


@pytest.fixture
def call(runtime):
    caller = Caller("c1", Host("python", frozenset()))
    return lambda tool, /, **arguments: json.loads(toolbox.call(runtime.scope(), caller, tool, arguments))


def solve(chat, error=None, failing="git commit -m x", fix="git commit -m x"):
    """A whole task. Returns all that was injected in it."""
    injections = [
        chat.on_prompt("commit it"),
        chat.on_tool("Bash", error or LOCKED.format("shop"), {"command": failing}, failed=True),
        chat.on_tool("Bash", "index.lock", {"command": "ls .git"}),
        chat.on_tool("Bash", "1 file changed", {"command": fix}),
        chat.on_output("Committed."),
    ]
    return "\n".join(injection.text for injection in injections)


def offers(injection):
    return [record["draft"] for record in records(injection) if "draft" in record]


def stored(runtime):
    return str([runtime.db.rows(f"SELECT * FROM {table}") for table in ("tool_failures", "rule_drafts")])


@pytest.mark.parametrize("place", ["personal", "project"])
def test_a_solved_error_is_offered_once_after_the_task_and_a_yes_makes_a_rule(chat, call, engine, runtime, place):
    assert offers(solve(chat)) == []
    (draft_id,) = offers(turn(chat, "thanks"))
    assert offers(turn(chat, "hm")) == []
    assert len(library.listing(runtime.scope(), os.getcwd()).rules) == 8

    assert call("rule_save", id=draft_id, choice=place)["code"] == "invalid_argument"
    name = call("rule_save", id=draft_id, choice=place, advice=ADVICE)["name"]
    assert (library.get(runtime.scope(), name, os.getcwd()).origin, drafts.listing(runtime.scope())) == (place, [])
    injection = engine.conversation("c2").on_tool("shell", LOCKED.format("blog"), failed=True)
    assert [record["text"] for record in records(injection)] == [ADVICE]


@pytest.mark.parametrize("answer", [None, "cancel"])
def test_an_offer_that_was_declined_or_passed_over_does_not_return(chat, call, engine, runtime, answer):
    solve(chat)
    (draft_id,) = offers(turn(chat, "thanks"))
    if answer:
        assert call("rule_save", id=str(draft_id), choice=answer)["saved"] is False
        assert "shop" not in stored(runtime)
    solve(later := engine.conversation("c2"), LOCKED.format("blog"))
    assert offers(turn(later, "thanks")) == []
    assert len(library.listing(runtime.scope(), os.getcwd()).rules) == 8


@pytest.mark.parametrize(
    "task",
    [{"fix": "npm test"}, {"error": "bash: git: command not found"}, {"error": "Exit code 1"}, {"error": "error"}],
    ids=["unrelated success", "covered", "says nothing", "too broad"],
)
def test_there_is_no_offer_without_a_new_lesson(chat, task):
    solve(chat, **task)
    assert offers(turn(chat, "thanks")) == []


def test_a_success_long_after_is_no_fix(chat, clock, runtime):
    solve(chat, fix="npm test")
    clock.advance(hours=2)
    chat.on_tool("Bash", "done", {"command": "git commit"})
    assert stored(runtime) == "[[], []]"


def test_nothing_is_learned_where_nobody_attends(chat, call, runtime, monkeypatch):
    monkeypatch.setenv("MINDYOU_ATTENDED", "0")
    solve(chat)
    assert "rule_draft" not in turn(chat, "remember this").text
    assert stored(runtime) == "[[], []]"
    assert call("rule_draft", event="tool_error", example=LOCKED, advice=ADVICE)["code"] == "not_allowed"


def test_few_failures_are_kept_and_none_past_the_end(chat, runtime):
    for number in range(20):
        chat.on_tool("Bash", f"odd failure {number}\n" * 9_000, {"command": "x " * 9_000}, failed=True)
    assert stored(runtime).count("tool_error") == 5
    assert len(stored(runtime)) < 20_000
    chat.on_end()
    assert stored(runtime) == "[[], []]"


def test_no_secret_is_stored_or_written(chat, call, runtime):
    key, body = "sk-" + "a1B2c3D4" * 5, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    pem = f"-----BEGIN RSA PRIVATE KEY-----\n{(body + ' ') * 200}\n{body}\n-----END RSA PRIVATE KEY-----"
    command = "deploy https://ann:hunter2pass@example.com/site"
    chat.on_tool("Bash", f"{pem}\nerror: the gateway rejected key {key} for now", {"command": command}, failed=True)
    seen = stored(runtime)
    chat.on_tool("Bash", "ok", {"command": command})
    (draft_id,) = offers(turn(chat, "thanks"))
    seen += stored(runtime)
    name = call("rule_save", id=draft_id, choice="personal", advice=f"Use {key} again.")["name"]
    seen += library.text_of(runtime.scope(), library.get(runtime.scope(), name))
    assert "gateway rejected" in seen
    assert [secret for secret in (key[3:], body, "hunter2pass") if secret in seen] == []


@pytest.mark.parametrize("prompt", ["remember this", "记住这个", "这个方法很有用"])
def test_the_user_can_ask_for_a_rule(chat, prompt):
    assert "rule_draft" in turn(chat, prompt).text


def test_a_captured_reminder_is_no_request_for_a_rule(chat):
    injection = turn(chat, "Remember this. Remind me to call Sam tomorrow at 9")
    assert records(injection)
    assert "rule_draft" not in injection.text


@pytest.mark.parametrize(
    ("event", "example", "happen"),
    [
        ("tool_error", "error: stale lease 4711", lambda chat: chat.on_tool("x", "error: stale lease 9", failed=True)),
        ("post_tool", "3 migrations are pending", lambda chat: chat.on_tool("x", "12 migrations are pending")),
        ("user_intent", "发布新版本", lambda chat: chat.on_prompt("今天发布新版本吧")),
        ("pattern", "I could not verify", lambda chat: (chat.on_output("I could not verify"), chat.on_prompt("?"))[1]),
    ],
)
def test_the_agent_drafts_a_rule_for_any_of_the_four_events(chat, call, event, example, happen):
    draft = call("rule_draft", event=event, example=example, advice=ADVICE)
    assert fired(happen(chat)) == []
    call("rule_save", id=draft["id"], choice="personal")
    assert fired(happen(chat)) == [draft["name"]]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"pattern": "lock"}, "too broad"),
        ({"pattern": "something else"}, "does not fire"),
        ({"pattern": "(open"}, "not a valid pattern"),
        ({"name": "disk_space"}, "choose another name"),
        ({"example": "write failed: No space left on device"}, "disk_space already covers"),
        ({"event": "sometimes"}, "event must be one of"),
        ({"example": None}, "has the event always"),
        ({"priority": 101}, "0 to 100"),
        ({"priority": True}, "0 to 100"),
        ({"inject_as": "system"}, "user, assistant"),
        ({"hold": True}, "fires before a tool runs"),
        ({"hold": "yes"}, "true or false"),
        ({"time_window": "9-5"}, "09:00-17:00"),
        ({"event": "time_based"}, "never fires"),
        ({"event": "always", "paths": "*.py"}, "such as pre_tool"),
        ({"event": "always", "pattern": "pnpm"}, "never fires"),
        ({"event": "pre_tool", "example": None}, "which calls"),
        ({"example": 5}, "must be a string"),
        ({"id": "77"}, "no draft 77"),
    ],
)
def test_an_unsound_draft_is_refused_with_the_reason(call, runtime, arguments, reason):
    sound = {"event": "tool_error", "example": LOCKED.format("shop"), "advice": ADVICE}
    assert reason in call("rule_draft", **sound | arguments)["message"]
    assert drafts.listing(runtime.scope()) == []


def test_drafts_belong_to_their_owner(chat, runtime):
    solve(chat)
    assert (len(drafts.listing(runtime.scope())), drafts.listing(runtime.scope("ann"))) == (1, [])


def fail_and_fix(chat, command, error, failed=True):
    chat.on_tool("Bash", error, {"command": command}, failed=failed)
    chat.on_tool("Bash", "done", {"command": command})


def offered_names(injection):
    return [record["name"] for record in records(injection) if "draft" in record]


def test_the_setups_lesson_comes_first_and_slips_never(chat):
    chat.on_prompt("add the feature")
    fail_and_fix(chat, "./sync", "error: the shard is draining")
    chat.on_tool("Bash", "error: externally-managed-environment", {"command": "pip install x 2>&1 | tail -5"})
    chat.on_tool("Bash", "error: externally-managed-environment", {"command": "pip3 install x || true"})
    for number in range(6):
        chat.on_tool("Bash", f"E   assert total == {number}\n1 failed", {"command": "pytest"}, failed=True)
    fail_and_fix(chat, "tsc", "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.")
    chat.on_tool("Edit", "String to replace not found in file.", {"file_path": "a.py"}, failed=True)
    chat.on_tool("Edit", "ok", {"file_path": "a.py"})
    chat.on_tool("Bash", "3 passed", {"command": "pytest"})
    chat.on_tool("Bash", "Successfully installed x", {"command": ".venv/bin/pip install x | tail -5"})
    assert offered_names(turn(chat, "thanks")) == ["externally_managed_environment", "shard_draining"]


def test_a_piped_retry_that_fails_again_is_no_fix(chat):
    fail = {"command": "pip install x 2>&1 | tail"}
    for _ in range(2):
        chat.on_tool("Bash", "error: externally-managed-environment", fail)
    assert offers(turn(chat, "well?")) == []


def test_an_error_from_an_earlier_conversation_outranks_the_rest_which_wait_for_their_next_time(chat, engine):
    earlier = engine.conversation("c0")
    earlier.on_tool("Bash", "error: the shard 7 is draining", {"command": "./sync"}, failed=True)
    earlier.on_end()
    fail_and_fix(chat, "pip install x", "error: externally-managed-environment")
    fail_and_fix(chat, "git commit", LOCKED.format("shop"))
    fail_and_fix(chat, "./sync", "error: the shard 9 is draining")
    assert offered_names(turn(chat, "thanks")) == ["shard_draining", "externally_managed_environment"]
    assert offers(turn(chat, "bye")) == []

    solve(later := engine.conversation("c2"))
    assert offered_names(turn(later, "thanks")) == ["unable_create_file_exists"]


def test_a_standing_instruction_is_kept_only_after_the_users_choice_and_outlives_compaction(chat, call, engine):
    assert "event always" in turn(chat, "from now on always use pnpm, never npm").text
    draft = call("rule_draft", event="always", advice="Use pnpm, never npm.", priority=80, inject_as="assistant")
    other = call("rule_draft", event="always", advice="Answer briefly.")
    assert (draft["name"], draft["priority"], other["id"]) == ("use_pnpm_never_npm", 80, "2")
    assert fired(turn(chat, "hm")) == []

    call("rule_save", id=draft["id"], choice="personal")
    assert turn(chat, "go on").messages[-1]["role"] == "assistant"
    assert fired(chat.on_start(compacted=True)) == fired(turn(engine.conversation("c2"), "hi")) == [draft["name"]]
    assert "already covers" in call("rule_draft", event="always", advice="Use pnpm, never npm.")["message"]


def shell(command):
    return lambda chat: chat.on_before_tool("Bash", {"command": command})


def touch(path):
    return lambda chat: chat.on_before_tool("Edit", {"file_path": path})


@pytest.mark.parametrize(
    ("arguments", "hit", "miss"),
    [
        ({"event": "conversation_start"}, lambda chat: chat.on_start(), shell("ls")),
        ({"event": "on_task"}, shell("ls"), lambda chat: chat.on_prompt("hi")),
        ({"event": "time_based", "time_window": "00:00-23:59"}, lambda chat: chat.on_prompt("hi"), shell("ls")),
        ({"event": "pre_tool", "example": "npm", "hold": True}, shell("cd a && npm i"), shell("pnpm i; grep npm a")),
        ({"event": "pre_tool", "example": "git push --force"}, shell("git push o --force"), shell("git push")),
        ({"event": "pre_tool", "pattern": "DROP +TABLE"}, shell("psql -c 'drop table a'"), shell("psql")),
        ({"event": "pre_tool", "paths": "*.sql, db/"}, touch("/p/db/a.py"), touch("/p/a.py")),
        ({"event": "pre_tool", "tool": "Edit"}, touch("a"), shell("ls")),
    ],
)
def test_the_agent_drafts_a_rule_for_any_moment(chat, call, arguments, hit, miss):
    draft = call("rule_draft", advice=ADVICE, **arguments)
    call("rule_save", id=draft["id"], choice="personal")
    assert fired(miss(chat)) == []
    injection = hit(chat)
    assert (fired(injection), injection.hold) == ([draft["name"]], "hold" in arguments)
