"""Other tools' files, from `rules add` or `import` to the advice that a conversation gets."""

import itertools
import os

import pytest

from mindyou.engine.conversations import events
from mindyou.engine.rules import library
from mindyou.model.event import Event, Host
from mindyou.rules.reading import read_rule_file
from mindyou.transfer.importing import import_sources, recognise
from tests.support.chats import records
from tests.support.commands import mindyou, mindyou_json
from tests.support.rules import fired

ADVICE = "先看约定，再动手修改。"


def page(*front):
    return "\n".join(["---", *front, "---", ADVICE, ""])


def listed(event, *conditions):
    items = [f"  - field: {field}\n    operator: {how}\n    pattern: {text}" for field, how, text in conditions]
    return page(f"event: {event}", "conditions:", *items)


def run(command):
    return lambda chat: chat.on_before_tool("Bash", {"command": command})


def edit(path, text="x"):
    return lambda chat: chat.on_before_tool("Write", {"file_path": f"/shop/{path}", "content": text})


def say(prompt):
    return lambda chat: chat.on_prompt(prompt)


# A file's path and text, what fires it, and what does not.
FILES = [
    ("hookify.a.local.md", page("event: bash", r'pattern: "git\\s+push"'), run("git  push"), run("git pull")),
    ("hookify.a.local.md", page("event: bash", r'pattern: "git\s+push"'), run("git  push"), run("git pull")),
    ("hookify.a.local.md", page("event: bash", r'pattern: "C:\\Users"'), run(r"dir C:\Users"), run("dir")),
    ("hookify.a.local.md", page("event: file", r"pattern: \.go$"), edit("main.go"), edit("main.py")),
    ("hookify.a.local.md", page("event: file", r"pattern: eval\("), edit("a.js", "eval(x)"), edit("a.js")),
    ("hookify.a.local.md", page("event: all", "pattern: old-host"), run("ssh old-host"), run("ssh new-host")),
    ("hookify.a.local.md", page("event: all", "pattern: old-host"), say("use old-host"), say("hello")),
    ("hookify.a.local.md", page("event: all", "pattern: old-host"), edit("a", "old-host"), edit("a")),
    (
        "hookify.a.local.md",
        listed("file", ("file_path", "regex_match", r"\.tsx$"), ("file_path", "not_contains", r"\.test\.|\.stories\.")),
        edit("a.tsx"),
        edit("a.stories.tsx"),
    ),
    ("hookify.a.local.md", listed("file", ("file_path", "not_regex_match", r"\.test\.")), edit("a"), edit("a.test.js")),
    ("hookify.a.local.md", listed("bash", ("command", "contains", "x | sh")), run("cat x | sh"), run("ls x ")),
    ("a.mdc", page("description: Parts: all", "globs: *.jsx, *.tsx", "alwaysApply: false"), edit("a.tsx"), edit("a")),
    ("a.mdc", page("globs: [*.jsx, *.tsx]"), edit("a.jsx"), edit("a.js")),
    ("a.mdc", page('globs: ["src/**/*.{ts,tsx}"]'), edit("src/a/b.ts"), edit("lib/b.ts")),
    ("a.mdc", page("globs: **/*.ts, !**/*.test.ts"), edit("a.ts"), edit("a.test.ts")),
    ("a.mdc", page("description:", "globs:", "alwaysApply: true"), say("hello"), run("ls")),
    ("style.mdc", page("description:", "globs:", "alwaysApply: false"), say("follow @style"), say("style it")),
    ("a.instructions.md", page('applyTo: "**/*.ts,**/*.tsx"'), edit("src/a.tsx"), edit("a.py")),
    ("a.instructions.md", page('applyTo: "**/*.ts", "**/*.tsx"'), edit("src/a.tsx"), edit("a.py")),
    ("a.instructions.md", page("applyTo: '**'"), say("hello"), run("ls")),
    (".github/copilot-instructions.md", ADVICE, say("hello"), run("ls")),
    (".cursorrules", ADVICE, say("hello"), run("ls")),
    ("repo.md", ADVICE, say("hello"), run("ls")),
    (".openhands/microagents/setup.md", ADVICE, say("hello"), run("ls")),
    (".claude/rules/team/style.md", ADVICE, say("hello"), run("ls")),
    (".claude/rules/go.md", page("paths:", "  - **/*.go"), edit("cmd/a.go"), edit("a.py")),
]
SAVED_AS = [
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.encode("gbk"),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: ("\n \n" + text.replace("\n", "  \n")).encode(),
    lambda text: text.replace("alwaysApply: true", "ALWAYSAPPLY : True").replace("applyTo:", "ApplyTo：").encode(),
    lambda text: text.replace("event: bash", "Event:  Bash").replace("globs:", "Globs:").encode(),
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def add(runtime, path):
    texts, problems = library.read_files([str(path)])
    assert problems == []
    return [saved.rule for saved in library.add_all(runtime.scope(), texts)]


@pytest.mark.parametrize(("path", "text", "hit", "miss"), FILES, ids=itertools.count())
def test_a_file_fires_where_its_author_meant_however_it_was_saved(engine, runtime, tmp_path, path, text, hit, miss):
    file = write(tmp_path / "theirs" / path, text)
    (rule,) = add(runtime, tmp_path / "theirs")
    assert add(runtime, file) == [rule]
    chat = engine.conversation("c1")
    assert fired(miss(chat)) == []
    assert [record["text"] for record in records(hit(chat))] == [ADVICE]

    clean = read_rule_file(str(file)).rule
    for save in SAVED_AS:
        file.write_bytes(save(text))
        assert read_rule_file(str(file)).rule == clean


def test_a_block_holds_each_new_call_and_lets_its_repeat_through(engine, runtime, tmp_path):
    add(runtime, write(tmp_path / "hookify.rm.local.md", page("event: all", "pattern: rm -rf", "action: block")))
    chat = engine.conversation("c1")
    assert not chat.on_prompt("then rm -rf build").hold
    assert [run("rm -rf build")(chat).hold for _ in range(3)] == [True, False, True]


def test_a_block_on_stopping_makes_the_turn_go_on(engine, runtime, tmp_path):
    add(runtime, write(tmp_path / "stop.md", page("event: stop", "pattern: .*", "action: block")))
    assert fired(engine.conversation("c1").on_output("Done.")) == ["stop"]


def test_rules_with_only_a_description_are_named_at_the_start(engine, runtime, tmp_path):
    for number in range(5):
        add(runtime, write(tmp_path / f"db{number}.mdc", page("description: Changing the schema", "globs:")))
    injection = engine.conversation("c1").on_start()
    assert len(fired(injection)) == 5
    assert "Changing the schema" in injection.text
    assert ADVICE not in injection.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (listed("stop", ("transcript", "not_contains", "pytest")), "does not read the transcript"),
        (listed("file", ("command", "contains", "rm")), "event: file has no command"),
        (listed("prompt", ("file_path", "contains", "a")), "user_intent has no file_path"),
        (listed("bash", ("user_prompt", "contains", "a")), "pre_tool has no user_prompt"),
        (listed("bash", ("command", "contains", "a"), ("command", "not_contains", "a")), "both hold and lack a"),
        (page("trigger_event: user_intent"), "without a condition"),
    ],
    ids=itertools.count(),
)
def test_check_reports_a_rule_that_cannot_fire(tmp_path, text, cause):
    (problem,) = library.check_files([str(write(tmp_path / "a.md", text))]).problems
    assert problem.never_fires
    assert cause in problem.message.say("en")


@pytest.fixture
def tree(tmp_path):
    write(tmp_path / "tree/top.md", page("paths:", '  - "**/*.py"'))
    write(tmp_path / "tree/STYLE.MDC", page("globs: *.css"))
    write(tmp_path / "tree/languages/go.md", page("paths:", '  - "**/*.go"'))
    write(tmp_path / "tree/languages/notes.md", "Only notes.")
    write(tmp_path / "tree/languages/logo.png", "")
    write(tmp_path / "tree/README.md", "About these.")
    (tmp_path / "tree/languages/loop").symlink_to(tmp_path / "tree")
    return tmp_path / "tree"


def test_an_import_takes_a_whole_tree_and_names_the_rest(runtime, tree):
    report = import_sources(runtime.scope(), recognise(runtime.scope(), str(tree)))
    assert (report.rules, report.refused) == (3, [])
    named = " ".join(note.say("en") for note in report.notes)
    assert all(name in named for name in ("notes.md", "logo.png", "README.md", "loop"))


def test_the_commands_name_what_they_leave_out(project, tree):
    added = mindyou_json("rules", "add", tree)
    assert sorted(rule["name"] for rule in added["added"]) == ["STYLE", "go", "top"]
    assert sorted(map(os.path.basename, added["skipped"])) == ["README.md", "logo.png", "loop", "notes.md"]

    write(project / ".mindyou/rules/old/a.md", page("trigger_event: always"))
    write(project / ".mindyou/rules/dead.md", page("trigger_event: user_intent"))
    checked = mindyou("rules", "check").stdout
    assert "old is not read" in checked
    assert "11 sound, 0 broken, 1 that can never fire" in checked


def test_claude_code_is_not_given_a_rule_that_it_reads_itself(runtime, tmp_path):
    originals = [write(tmp_path / f"shop/.claude/rules/{part}/style.md", ADVICE) for part in ("api", "web")]
    add(runtime, tmp_path / "shop/.claude/rules")
    conversations = map(str, itertools.count())

    def given(host, folder):
        event = Event("prompt", "hello", folder=str(tmp_path / folder))
        answer = events.handle(runtime.scope(), next(conversations), event, Host(host, frozenset({"prompt"})))
        return fired(answer.injection)

    assert given("claude-code", "shop/src") == []
    assert given("codex", "shop") == given("claude-code", "blog") == ["api-style", "web-style"]
    originals[0].unlink()
    assert given("claude-code", "shop") == ["api-style"]
