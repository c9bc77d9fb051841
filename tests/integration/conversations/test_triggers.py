"""Reminders that wait for an event in a conversation."""

import json

import pytest

from mindyou import MindyouError
from mindyou.engine.reminders import saving
from mindyou.model.event import Event, Host
from tests.support.chats import handled, ids, records, turn, wake

SHOP, BLOG = "/projects/shop", "/projects/blog"
COMMIT = {"command": "git add -A && git commit -m wip"}
on_one_store = pytest.mark.parametrize("database_url", [None], ids=["sqlite"])


@pytest.fixture
def chat(engine):
    chat = engine.conversation("a", folder=SHOP)
    chat.on_start()
    return chat


@pytest.mark.parametrize("words", ["remind me to remove the debug flag before I commit", "提交前提醒我删调试代码"])
def test_first_commit_is_held_with_the_reminder_and_the_second_runs(engine, chat, words):
    (reminder,) = chat.on_prompt(words).captured
    assert (reminder.trigger.kind, reminder.trigger.value, reminder.next_at) == ("command", "commit", None)
    assert not chat.on_before_tool("bash", {"command": "grep commit notes.txt"}).text
    held = chat.on_before_tool("bash", COMMIT)
    (record,) = records(held)
    assert (held.hold, record["text"], record["project"]) == (True, reminder.text, "shop")
    again = chat.on_before_tool("bash", COMMIT)
    assert (again.hold, again.text, chat.on_tool("bash", "done", COMMIT).text) == (False, "", "")
    chat.on_output(f"OK: {reminder.text}")
    assert [each.state for each in engine.deliveries(reminder.id)] == ["confirmed"]


@on_one_store
@pytest.mark.parametrize(
    ("command", "holds"),
    [
        ("terraform apply", True),
        ("cd infra && AWS_PROFILE=prod /usr/bin/terraform -chdir=eu apply -auto-approve", True),
        ("terraform plan; echo apply", False),
        ("echo terraform apply", False),
        ("kubectl apply -f app.yaml", False),
    ],
)
def test_command_of_several_words_is_held_only_when_they_run_together(chat, command, holds):
    turn(chat, "before I run terraform apply, remind me to check the workspace")
    assert chat.on_before_tool("bash", {"command": command}).hold is holds


def test_trigger_made_in_a_project_applies_only_there(engine, chat):
    turn(chat, "remind me to remove the debug flag before I commit")
    assert not engine.conversation("b", folder=BLOG).on_before_tool("bash", COMMIT).hold
    assert engine.conversation("c", folder=f"{SHOP}/api").on_before_tool("bash", COMMIT).hold


def test_waiting_trigger_is_never_raised_and_is_asked_about_once_a_month(engine, clock, chat):
    reminder = engine.add("drop the flag", on="command:commit")
    seen = []
    for days in (29, 2, 1, 30):
        clock.advance(days=days)
        seen.append("still wanted" in turn(chat, "hello", "Do you still want to drop the flag?").text)
    assert seen == [False, True, False, True]
    assert (engine.get(reminder.id).due_since, chat.on_before_tool("bash", COMMIT).hold) == (None, True)


@pytest.mark.parametrize(
    ("value", "tool", "arguments", "fires"),
    [
        ("auth.py", "Edit", {"file_path": f"{SHOP}/src/auth.py"}, True),
        ("auth.py", "Read", {"file_path": "AUTH.PY"}, True),
        ("auth.py", "Edit", {"file_path": f"{SHOP}/src/oauth.py"}, False),
        ("auth.py", "Edit", {"file_path": f"{BLOG}/auth.py"}, False),
        ("auth.py", "Write", {"file_path": "notes.md", "content": "see auth.py"}, False),
        ("auth.py", "bash", {"command": "sed -n 1,20p src/auth.py"}, True),
        ("auth.py", "bash", {"command": "mindyou add x --on path:src/auth.py"}, False),
        ("auth.py", "apply_patch", {"command": "*** Begin Patch\n*** Update File: a/auth.py\n*** End Patch"}, True),
        ("src/api/", "Edit", {"file_path": "src/api/users/list.ts"}, True),
        ("migrations", "Write", {"file_path": "db/migrations/007.sql"}, True),
        ("projects", "Edit", {"file_path": f"{SHOP}/a.py"}, False),
        ("*.sql", "Write", {"file_path": "db/007.sql"}, True),
        ("test_*.{py,js}", "Write", {"file_path": "test_cart.js"}, True),
        ("pages/[id].tsx", "Edit", {"file_path": "pages/[id].tsx"}, True),
        ("配置.yaml", "Edit", {"file_path": "配置.yaml"}, True),
        ("/etc/hosts", "Read", {"file_path": "/etc/hosts"}, True),
    ],
)
@on_one_store
def test_path_fires_on_the_file_or_folder_and_never_holds(chat, value, tool, arguments, fires):
    chat.call_tool("reminder_add", {"text": "rotate the key", "on": f"path:{value}"})
    given = chat.on_before_tool(tool, arguments)
    assert (ids(given), given.hold) == ([1] * fires, False)


@pytest.mark.parametrize(
    ("value", "command"), [("test", "pytest -q"), ("deploy", "./deploy.sh"), ("git push", "git push -f")]
)
@on_one_store
def test_command_is_found_under_the_names_that_it_runs_by(engine, chat, value, command):
    engine.add("think first", on=f"command:{value}")
    assert chat.on_before_tool("bash", {"command": command}).hold


def test_trigger_is_found_in_a_call_with_very_many_words(engine, chat):
    engine.add("drop the flag", on="command:commit")
    words = " ".join(f"w{number}" for number in range(3000))
    assert chat.on_before_tool("bash", {"command": f"git commit -m '{words}'"}).hold


def test_topic_fires_on_a_later_prompt_and_not_on_the_request(chat):
    request = "下次聊到装修提醒我问瓷砖"
    for _ in range(2):
        assert "because" not in turn(chat, request).text
    assert ids(turn(chat, "今天天气不错")) == []
    assert "装修" in records(turn(chat, "装修预算是多少"))[0]["because"]


def test_topic_needs_all_its_words_whole(engine, chat):
    engine.add("ask about the tiles", on="topic:kitchen budget")
    prompts = ("the kitchen is nice", "budgeting the kitchenette", "what about the Kitchen's budgets?")
    assert [ids(turn(chat, prompt)) for prompt in prompts] == [[], [], [1]]


@pytest.mark.parametrize("value", ["billing", "Billing-API", "/work/billing-api"])
def test_project_fires_when_a_conversation_starts_there(engine, value):
    engine.add("bump the version", on=f"project:{value}")
    folders = (SHOP, "/billing/other", "/work/rebilling", "/work/billing-api")
    assert [ids(engine.conversation(each, folder=each).on_start()) for each in folders] == [[], [], [], [1]]


def test_turn_end_fires_when_its_own_turn_ends(engine, chat):
    chat.on_prompt("refactor the parser, and when you're done remind me to call the bank")
    assert turn(engine.conversation("b"), "hello") and engine.get(1).due_since is None
    assert ids(chat.on_output("Refactored.")) == [1]


def test_host_that_can_be_woken_gets_a_turns_end_as_a_wake(engine, runtime, chat):
    chat.on_prompt("when you're done, remind me to call the bank")
    assert not handled(runtime.scope(), "a", Event("output", "ok"), Host("any", frozenset({"output"}), wakes=True)).text
    assert "turn has ended" in records(wake(chat))[0]["because"]


def test_whichever_comes_first_fires_it_once_and_the_message_says_which(engine, clock, chat):
    by_trigger = engine.add("drop the flag", after=3600, on="command:commit").id
    by_time = engine.add("tag the release", after=3600, on="command:push").id
    assert "came to run `commit`" in records(chat.on_before_tool("bash", COMMIT))[0]["because"]
    chat.on_output("I dropped the flag.")
    clock.set("11:00")
    (record, _) = records(wake(chat))
    assert (record["id"], "time came first" in record["because"]) == (by_time, True)
    assert not chat.on_before_tool("bash", {"command": "git push"}).text
    assert len(engine.deliveries(by_trigger)) == 1


def test_host_that_cannot_hold_says_so_and_gives_it_with_the_result(runtime):
    def send(*event):
        return handled(runtime.scope(), "g", Event(*event), Host("any", frozenset({"prompt", "tool_success"})))

    assert "cannot hold" in send("prompt", "remind me to drop the flag before I commit").text
    assert not send("before_tool", "", ("bash",), COMMIT).text
    given = send("tool_success", "ok", ("bash",), COMMIT)
    assert (ids(given), given.hold) == ([1], False)


def test_sub_agent_is_held_and_the_conversation_still_hears_of_it(engine, runtime, chat):
    engine.add("drop the flag", on="command:commit")
    event = Event("before_tool", "", ("bash",), COMMIT, sub_agent="helper")
    assert handled(runtime.scope(), "a", event, Host("any", frozenset({"before_tool"}), holds=True)).hold
    assert ids(wake(chat)) == [1]


def test_unattended_conversation_fires_only_its_own(engine):
    engine.add("the owner's", on="command:commit")
    engine.add("another's", on="command:commit", conversation="other")
    own = engine.add("its own", on="command:commit", conversation="script")
    assert ids(engine.conversation("script", attended=False).on_before_tool("bash", COMMIT)) == [own.id]


@pytest.mark.parametrize(("stop", "go_on"), [("done", "reopen"), ("cancel", "reopen"), ("pause", "resume")])
def test_closed_or_paused_trigger_is_silent_until_that_is_undone(engine, chat, stop, go_on):
    engine.add("drop the flag", on="command:commit")
    getattr(engine, stop)(1)
    assert not chat.on_before_tool("bash", COMMIT).text
    assert getattr(engine, go_on)(1).due_since is None
    assert chat.on_before_tool("bash", COMMIT).hold


def test_edit_sets_a_fired_trigger_again_or_takes_it_away(engine, chat):
    engine.add("drop the flag", on="command:commit")
    chat.on_before_tool("bash", COMMIT)
    assert engine.edit(1, on="command:commit").due_since is None
    assert chat.on_before_tool("bash", COMMIT).hold
    engine.edit(1, on="command:commit")
    assert engine.edit(1, on="none").trigger is None
    assert not chat.on_before_tool("bash", COMMIT).text


def test_agent_that_stores_a_captured_trigger_again_leaves_one(engine, chat):
    chat.on_prompt("remind me to remove the debug flag before I commit")
    result = chat.call_tool("schedule_create", {"title": "Flag", "prompt": "Remove it", "on": "command:commit"})
    assert (json.loads(result)["waitsFor"], len(engine.list())) == ("before `commit` is next run, in shop", 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"on": "weather:rain"}, "no kind of trigger"),
        ({"on": "watch:make"}, "no kind of trigger"),
        ({"on": 7}, "no kind of trigger"),
        ({"on": "path"}, "needs a value"),
        ({"on": "topic:  "}, "needs a value"),
        ({"on": "turn_end:soon"}, "takes no value"),
        ({"on": "path:[z-a].py"}, "not a valid pattern"),
        ({"on": "path:src/[.py"}, "not a valid pattern"),
        ({"on": "signal:a b"}, "cannot be a signal's name"),
        ({"on": "topic:" + "x" * 201}, "200"),
        ({"on": "signal:built", "every": 60}, "fires once"),
    ],
)
@on_one_store
def test_bad_trigger_is_refused_before_anything_is_stored(engine, options, cause):
    with pytest.raises(MindyouError, match=cause):
        engine.add("something", **options)
    assert engine.list(all=True) == []


def test_only_so_many_may_wait(engine, monkeypatch):
    monkeypatch.setattr(saving, "WAITING_TRIGGERS", 1)
    engine.cancel(engine.add("first", on="signal:a").id)
    engine.add("second", on="signal:b")
    for attempt in (lambda: engine.add("third", on="signal:c"), lambda: engine.reopen(1)):
        with pytest.raises(MindyouError, match="limit"):
            attempt()


def test_repeating_wake_names_its_run_and_when_and_how_to_stop(clock, chat):
    chat.on_prompt("check CI every 5 minutes until it is green, thanks")
    chat.call_tool("schedule_create", {"title": "CI", "prompt": "Look at CI", "every_seconds": 300})
    chat.on_output("I will.")
    for run in (1, 2):
        clock.advance(minutes=5)
        text = wake(chat)
        turn(chat, text)
        facts = [records(text)[0][name] for name in ("repeats", "run", "stop_when", "stop_with")]
        assert facts == ["every 5 minutes", run, "until it is green", "schedule_delete"]


def test_what_still_waits_is_told_again_after_compaction(engine, chat):
    turn(chat, "remind me to remove the debug flag before I commit")
    engine.add("look at CI", every=300, conversation="a")
    engine.add("another conversation's", after=60, conversation="b")
    told = chat.on_start(compacted=True)
    assert (ids(told), "Do not set them again" in told.text) == ([2, 1], True)
