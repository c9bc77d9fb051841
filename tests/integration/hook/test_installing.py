import json
import shlex
import subprocess
import sys

import pytest

from mindyou import Engine, MindyouError
from mindyou.engine.runtime import Runtime
from mindyou.hosts import changes, installing
from tests.support.commands import MINDYOU, environment, mindyou, mindyou_json

HOST = "claude-code"
SETTINGS = """{
\t// 我的设置
\t"statusLine": {"type": "command", "command": "echo // mine"},
\t"hooks": {
\t\t"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], /* keep */
\t\t"SessionEnd": []
\t} // last
}
""".replace("\n", "\r\n")
STATE = '{"mcpServers":{},"numStartups":1.50}'


@pytest.fixture(autouse=True)
def home(throw_away_home, monkeypatch):
    """What is installed depends on the host's version, so no host of this machine may be found."""
    monkeypatch.setenv("PATH", str(throw_away_home / "bin"))
    return throw_away_home


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude/settings.json"


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and ".mindyou" not in path.parts}


def diagnosis():
    runtime = Runtime()
    found = [
        (each.level, each.message.say("en")) for each in installing.findings(runtime.scope()) if each.topic == HOST
    ]
    runtime.close()
    return found


def test_install_keeps_what_is_there_is_idempotent_and_uninstall_restores_every_byte(home, settings):
    settings.write_bytes(SETTINGS.encode())
    (home / ".claude.json").write_text(STATE)
    before = files_in(home)
    installing.install(HOST)
    text = settings.read_bytes().decode()
    assert all(kept in text for kept in ("// 我的设置", "echo // mine", "say done", "/* keep */", "// last"))
    assert text.count(f"{MINDYOU} hook {HOST}") == 9
    assert "permission" not in text
    assert json.loads((home / ".claude.json").read_text())["mcpServers"]["mindyou"]["alwaysLoad"] is True
    assert installing.install(HOST).changed == []
    installing.uninstall(HOST)
    assert files_in(home) == before


def test_uninstall_removes_what_install_made_and_keeps_later_changes(home, settings):
    installing.install(HOST)
    changed = json.loads(settings.read_text())
    changed["hooks"]["PreToolUse"][0]["hooks"].append({"command": "audit"})
    settings.write_text(json.dumps(changed))
    installing.uninstall(HOST)
    assert list(files_in(home)) == [settings]
    assert json.loads(settings.read_text()) == {"hooks": {"PreToolUse": [{"hooks": [{"command": "audit"}]}]}}
    assert installing.uninstall(HOST).changed == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude.json", b'{"mcpServers": '),
        (".claude.json", b'{"mcpServers": []}'),
        (".claude/settings.json", b"[]"),
        (".claude/settings.json", b'{"hooks": {"Stop": "none"}}'),
        (".claude/settings.json", '{"name": "李"}'.encode("gbk")),
    ],
)
def test_file_that_cannot_be_parsed_is_named_and_nothing_changes(home, settings, name, content):
    (home / name).write_bytes(content)
    before = files_in(home)
    with pytest.raises(MindyouError, match=name):
        installing.install(HOST)
    assert files_in(home) == before


def test_file_that_cannot_be_written_undoes_the_rest(home, settings):
    (home / "a file").touch()
    (home / ".claude.json").symlink_to(home / "a file/below it")
    settings.write_text("{}")
    before = files_in(home)
    with pytest.raises(MindyouError, match=r"\.claude\.json"):
        installing.install(HOST)
    assert files_in(home) == before


def test_linked_settings_stay_linked(home, settings):
    (home / "dotfile.json").write_text('{"model": "any"}')
    settings.symlink_to(home / "dotfile.json")
    installing.install(HOST)
    assert settings.is_symlink()
    assert "hooks" in json.loads((home / "dotfile.json").read_text())


def test_skill_is_copied_and_removed_but_never_over_the_users_own(home, tmp_path, monkeypatch):
    (tmp_path / "mindyou-rules").mkdir()
    (tmp_path / "mindyou-rules/SKILL.md").write_text("ours")
    monkeypatch.setattr(changes, "_SKILLS", tmp_path)
    copy = home / ".claude/skills/mindyou-rules/SKILL.md"
    installing.install(HOST)
    assert copy.read_text() == "ours"
    installing.uninstall(HOST)
    assert not copy.parent.exists()
    copy.parent.mkdir(parents=True)
    copy.write_text("theirs")
    with pytest.raises(MindyouError, match="not written by mindyou"):
        installing.install(HOST)


def test_moved_program_is_diagnosed_and_a_new_install_replaces_its_entries(home, settings, monkeypatch):
    old = home / "it's an old env"
    old.mkdir()
    (old / "mindyou").touch(0o755)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(old / "python"))
        installing.install(HOST)
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    assert shlex.split(command)[-3:] == [str(old / "mindyou"), "hook", HOST]
    assert [level for level, _ in diagnosis()] == ["ok"]
    (old / "mindyou").unlink()
    level, message = diagnosis()[-1]
    assert (level, str(old) in message) == ("problem", True)
    installing.install(HOST)
    assert "old env" not in settings.read_text() + (home / ".claude.json").read_text()
    assert [level for level, _ in diagnosis()] == ["ok"]


def put_on_path(home, program):
    program.parent.mkdir(parents=True, exist_ok=True)
    program.touch(0o755)
    (home / "bin").mkdir(exist_ok=True)
    (home / "bin/claude").unlink(missing_ok=True)
    (home / "bin/claude").symlink_to(program)


def test_tool_events_go_to_the_server_only_in_a_host_that_is_new_enough(home, settings):
    def route():
        ((level, message),) = diagnosis()
        return "mcp_tool" in settings.read_text(), level, "again" in message

    put_on_path(home, home / "claude/versions/2.1.99")
    installing.install(HOST)
    assert route() == (False, "ok", True)
    put_on_path(home, home / "npm/bin/claude.js")
    (home / "npm/package.json").write_text('{"name": "@anthropic-ai/claude-code", "version": "2.10.0"}')
    assert "quicker" in diagnosis()[0][1]
    installing.install(HOST)
    assert route() == (True, "ok", False)
    assert "alwaysLoad" not in (home / ".claude.json").read_text()
    assert installing.install(HOST).changed == []
    put_on_path(home, home / "claude/versions/2.1.99")
    assert route() == (True, "problem", True)
    installing.uninstall(HOST)
    assert not settings.exists()


def test_doctor_tells_of_refused_messages_and_of_entries_that_have_gone(settings):
    installing.install(HOST)
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"crossSessionInbound": "refuse"}))
    level, message = diagnosis()[-1]
    assert (level, "crossSessionInbound" in message) == ("warning", True)
    settings.write_text("{}")
    assert [level for level, _ in diagnosis()] == ["problem"]


def test_store_and_owner_of_the_installation_reach_the_hook_and_the_status_line(home):
    profile = {"CLAUDE_CONFIG_DIR": str(home / "profile")}
    mindyou("install", HOST, env=profile | {"MINDYOU_HOME": "elsewhere", "MINDYOU_OWNER": "night-shift"})
    assert not (home / ".claude").exists()
    assert "mindyou" in json.loads((home / "profile/.claude.json").read_text())["mcpServers"]
    assert (home / "profile/mindyou.json").stat().st_mode & 0o077 == 0

    (group,) = json.loads((home / "profile/settings.json").read_text())["hooks"]["UserPromptSubmit"]
    payload = json.dumps({"session_id": "A", "hook_event_name": "UserPromptSubmit", "prompt": "3天后提醒我交报告"})
    subprocess.run(
        group["hooks"][0]["command"], shell=True, input=payload, text=True, env=environment(**profile), cwd="/"
    )
    with Engine(home / "elsewhere", owner="night-shift") as engine:
        assert [reminder.text for reminder in engine.list()] == ["交报告"]
    assert "交报告" in mindyou("statusline", stdin=payload, env=profile).stdout


def test_install_with_no_host_lists_those_found(settings):
    assert f"mindyou install {HOST}" in mindyou("install").stdout
    installing.install(HOST)
    assert {"host": HOST, "found": True, "installed": True} in mindyou_json("install")
