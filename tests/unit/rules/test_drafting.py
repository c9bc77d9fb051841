from datetime import datetime

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.rule import Condition
from mindyou.rules.drafting import check_draft, covering, draft_rule
from mindyou.rules.related import is_related
from mindyou.rules.writing import to_markdown

NOW = datetime(2027, 1, 4, 10)
LOCKED = "Exit code 128\nfatal: Unable to create '/home/ann/my work/.git/index.lock': File exists."


def error(text):
    return Event("tool_error", text, ("Bash", "bash"))


def shell(command):
    return Event("tool_success", "", ("Bash", "bash"), {"command": command})


@pytest.mark.parametrize(
    ("kind", "case", "recurrence", "private"),
    [
        ("tool_error", LOCKED, "fatal: Unable to create 'C:\\b\\index.lock': File exists.", "ann"),
        (
            "tool_error",
            'Traceback (most recent call last):\n  File "a.py", line 3\n    raise error\nOSError: port 8123 is in use',
            "OSError: port 80 is in use",
            "8123",
        ),
        ("tool_error", "Error: key sk-Ab3dEf9hIjKlMn0p was revoked", "Error: key xyz was revoked", "ab3d"),
        ("tool_error", "failed to push to 'host.com:ann/x.git'", "failed to push to 'b.org:c/d'", "host"),
        ("tool_error", "npm error unable to resolve\nnpm error Found: a", "npm error unable to resolve", "found"),
        ("tool_error", "Error: key sk-*** was revoked", "Error: key xyz was revoked", "sk"),
        ("tool_error", "login with password=hunter failed twice", "login with password=x failed twice", "hunter"),
        ("tool_error", "fetch https://ann:pw@example.com/a was rejected", "fetch http://b was rejected", "example"),
        (
            "tool_error",
            "错误：第 12 行的迁移脚本 /srv/ann/m.sql 校验失败",
            "错误：第 7 行的迁移脚本 /a/b 校验失败",
            "ann",
        ),
        ("tool_error", "\x1b[31merror\x1b[0m: lockfile is stale", "error: lockfile is stale", "31"),
        ("tool_success", "ok\nwarning: libfoo 1.2.3 is deprecated\nok", "warning: libfoo 2.0 is deprecated", "1.2"),
        ("prompt", "把版本 12 发布到生产环境。谢谢", "请把版本 13 发布到生产环境", "12"),
        ("output", "OK. I will skip the 37 flaky tests.", "So I will skip the 2 flaky tests", "37"),
    ],
)
def test_a_draft_fits_the_next_case_and_keeps_no_particulars(built_ins, fired, kind, case, recurrence, private):
    event = Event(kind, case, ("Bash", "bash") if "tool" in kind else ())
    draft = draft_rule(event, "Do so.")
    assert check_draft(draft, event, built_ins, NOW) == []
    assert fired([draft], event._replace(text=recurrence)) == [draft.name]
    assert private not in to_markdown(draft).lower()


PIECES = [
    "error",
    "broke",
    "错误",
    " ",
    " ",
    ": ",
    "/a/b",
    "'",
    "12",
    "v1.2",
    ".",
    "***",
    "(",
    "\\",
    "\n",
    "\x1b[0m",
    "E  ",
]


@settings(max_examples=300)
@given(st.sampled_from(["tool_error", "prompt"]), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_draft_always_fires_on_its_case(fired, kind, text):
    try:
        draft = draft_rule(Event(kind, text))
    except MindyouError:
        assume(False)
    assert fired([draft], Event(kind, text)) == [draft.name]


def test_a_name_is_descriptive_and_new():
    assert draft_rule(error(LOCKED)).name == "unable_create_file_exists"
    assert draft_rule(error(LOCKED), taken=["Unable_create_file_exists"]).name == "unable_create_file_exists_2"


@pytest.mark.parametrize("event", [error(""), error("/a/b 12"), Event("start", "some words")])
def test_an_event_with_nothing_to_keep_is_refused(event):
    with pytest.raises(MindyouError):
        draft_rule(event)


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("something else", "rules.draft_misses"),
        ("fatal", "rules.draft_too_short"),
        (".{10,}", "rules.draft_too_short"),
        ("Unable to create|锁定", "rules.draft_too_short"),
        ("exit code", "rules.draft_too_broad"),
        ("(unclosed", "rules.at"),
    ],
)
def test_an_unsound_pattern_is_faulted(pattern, fault):
    draft = draft_rule(error(LOCKED))._replace(all_of=(Condition("event_text", "regex_match", (pattern,)),))
    (found,) = check_draft(draft, error(LOCKED), [], NOW)
    assert found.key == fault
    assert found.say("en") != found.say("zh")


def test_three_hanzi_are_enough():
    assert check_draft(draft_rule(error("死锁了")), error("死锁了"), [], NOW) == []


def test_what_a_rule_already_covers_is_a_duplicate(built_ins, rule):
    case = error("bash: frobnicate: command not found")
    assert [fault.values for fault in check_draft(draft_rule(case), case, built_ins, NOW)] == [
        {"name": "command_not_found"}
    ]
    assert covering(error(LOCKED), [*built_ins, rule("trigger_event: tool_error")], NOW) == []


@pytest.mark.parametrize(
    ("failed", "later", "related"),
    [
        ("pytest -q", "cd app && FOO=1 python3 -m pytest tests | tail", True),
        ("pip install x", ".venv/bin/pip install x", True),
        ("python run.py", "python3 run.py", True),
        ("./deploy.sh", "bash deploy.sh", True),
        ("./tool", "python tool", True),
        ("make", "make CC=gcc", True),
        ("git push", "git pull --rebase && git push", True),
        ("cat a.txt", "cat docs/a.txt", True),
        ("git push", "git status", False),
        ("python run.py", "cat run.py", False),
        ("python run.py", "python other.py", False),
        ("python run.py", "pip install x", False),
        ("npm test", "ls", False),
        ("", "", False),
    ],
)
def test_only_another_try_at_the_same_job_is_related(failed, later, related):
    assert is_related(shell(failed), shell(later)) is related


def test_other_tools_are_related_by_their_target():
    def edit(path, tool="Edit"):
        return Event("tool_success", "", (tool,), {"file_path": path})

    assert is_related(edit("a.py"), edit("src/a.py"))
    assert not is_related(edit("a.py"), edit("b.py"))
    assert not is_related(edit("a.py"), edit("a.py", "Read"))
