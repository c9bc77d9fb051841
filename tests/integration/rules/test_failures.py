"""Which results of a shell command count as failures, and which rules then speak."""

import pytest

from benchmarks import rule_accuracy
from mindyou.engine.conversations import events
from mindyou.engine.rules import library
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.rule import Tally
from tests.support.commands import mindyou_json
from tests.support.rules import fired, rule_text

PIP = "error: externally-managed-environment"


@pytest.fixture
def chat(engine, project):
    engine.add_rule("Use the .venv.", event="tool_error", example=PIP, name="pip")
    return engine.conversation("c1")


@pytest.mark.parametrize(
    ("command", "failed", "fires"),
    [
        ("pip install foo 2>&1 | tail -5", False, True),
        ("pip install foo || true", False, True),
        ("pip install foo; echo $?", False, True),
        ("./test.sh 2>&1 | grep -i error", False, True),
        ("bash -c 'pip install foo | tail'", False, True),
        ("pip install foo > out.log 2>&1; tail out.log", False, True),
        ("cat requirements.txt && pip install foo", True, True),
        ("mindyou done 3 && pip install foo", True, True),
        ("cat old.log", False, False),
        ("sudo cat old.log | tail -5", False, False),
        ("cat old.log absent.log", True, False),
        ("pip --version; grep -h error old.log", False, False),
        ("docker logs web 2>&1 | tail", False, False),
        ("pip install foo", False, False),
        ("mindyou rules list pip | head", False, False),
    ],
)
def test_an_error_counts_where_the_command_itself_printed_it(chat, command, failed, fires):
    assert fired(chat.on_tool("Bash", f"12:00\n{PIP}\n", {"command": command}, failed=failed)) == ["pip"] * fires


def test_a_rule_for_any_error_needs_a_piped_command_to_show_one(chat, runtime):
    library.add(runtime.scope(), rule_text("any"))
    assert fired(chat.on_tool("Bash", "built", {"command": "make | tail"})) == []
    assert fired(chat.on_tool("Bash", "make: *** [all] Error 2", {"command": "make | tail"})) == ["any"]


def test_a_command_beside_mindyous_own_is_still_seen(engine, chat):
    engine.add_rule("Run the tests first.", event="pre_tool", example="git push", name="push")
    assert fired(chat.on_before_tool("Bash", {"command": "mindyou add 'git push at 5'"})) == []
    assert fired(chat.on_before_tool("Bash", {"command": "mindyou done 3 && git push"})) == ["push"]


def test_a_built_in_gives_way_to_a_better_rule(engine, chat):
    engine.add_rule("Use grep.", event="tool_error", example="rg: command not found", name="rg")
    assert fired(chat.on_tool("Bash", "bash: rg: command not found", failed=True)) == ["rg"]
    assert fired(chat.on_tool("Bash", "xargs: fd: No such file or directory", failed=True)) == ["command_not_found"]


def test_a_full_disk_gets_its_advice_though_the_store_is_on_it(chat, monkeypatch):
    def full(*_):
        raise StoreUnavailableError("store.file_unwritable", path="db", cause="disk is full")

    monkeypatch.setattr(events, "handle", full)
    assert fired(chat.on_tool("Bash", "cp: No space left on device", failed=True)) == ["disk_space"]
    with pytest.raises(StoreUnavailableError):
        chat.on_tool("Bash", "the full report is missing", failed=True)


def test_stats_point_out_rules_that_never_fire_or_never_help(engine, chat, runtime):
    engine.add_rule("Unused.", event="user_intent", example="release the kraken", name="unused")
    for number in range(3):
        for _ in range(2):
            engine.conversation(f"c{number}").on_tool("Bash", PIP, failed=True)
    assert library.doubts(runtime.scope()) == {"pip": "never_helps", "unused": "never_fired"}
    assert not Tally("pip", fired=3, came_back=2).never_helps


def test_one_line_makes_a_rule_of_any_kind(project):
    def new(*options):
        rule = mindyou_json("rules", "new", *options)
        return rule["trigger_event"], rule["hold"], rule["origin"]

    assert new("Use pnpm.") == ("always", False, "personal")
    assert new("Be brief.", "--between", "10pm-6am") == ("time_based", False, "personal")
    assert new("Test first.", "--command", "git push", "--hold", "--project") == ("pre_tool", True, "project")
    assert {row["doubt"] for row in mindyou_json("rules", "stats")} == {None, "never_fired"}


def test_built_ins_and_drafts_are_right_on_real_output():
    assert len(rule_accuracy.SAMPLES) >= 150
    assert [score for score in rule_accuracy.scores() if score.missed] == []
