"""Installing into each host's folder, with no host there."""

import json
import os
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
import yaml

from mindyou import MindyouError
from mindyou.hosts import entries, installing

HOOKS = '{\n  // mine\n  "hooks": {\n    "SessionStart": [{"hooks": [{"command": "date"}]}]\n  }\n}\n'
TOML = '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "y"\n\n# about the next\n[tui]\nz = 1\n'
USERS_FILES = {
    "codex": {".codex/config.toml": TOML, ".codex/hooks.json": HOOKS},
    "hermes": {".hermes/config.yaml": "# mine\nplugins:\n  enabled:\n    - other  # why\nmodel: x\n"},
    "dsh": {".dsh/cordis.patch.yml": "# mine\n- id: other  # why\n  disabled: !!js process.platform === 'win32'\n"},
    "gemini": {".gemini/settings.json": HOOKS},
    "codebuddy": {".codebuddy/settings.json": HOOKS, ".workbuddy/settings.json": HOOKS},
}
each_host = pytest.mark.parametrize("host", USERS_FILES)


@pytest.fixture(autouse=True)
def no_hosts(monkeypatch):
    monkeypatch.setenv("PATH", "")


def seed(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)


def contents(home):
    files = [path for path in home.rglob("*") if path.is_file() and ".mindyou" not in path.parts]
    return {path.relative_to(home).as_posix(): path.read_text() for path in files}


def complaints(runtime, host):
    found = [each for each in installing.findings(runtime.scope()) if each.topic == host and each.level != "ok"]
    return " ".join(each.message.say("en") for each in found)


@each_host
@pytest.mark.parametrize("has_files", [True, False])
def test_installing_twice_and_uninstalling_leaves_the_users_files_as_they_were(throw_away_home, host, has_files):
    files = USERS_FILES[host] if has_files else {}
    seed(throw_away_home, files)
    assert all(note.say(language) for note in installing.install(host).notes for language in ("en", "zh"))
    installed = contents(throw_away_home)
    assert all("mine" in installed[name] and "mindyou" in installed[name] for name in files)
    assert installing.install(host).changed == []
    installing.uninstall(host)
    assert contents(throw_away_home) == files


@each_host
def test_file_that_cannot_be_parsed_stops_everything(throw_away_home, host):
    files = USERS_FILES[host] | {next(iter(USERS_FILES[host])): "[{ = :"}
    seed(throw_away_home, files)
    with pytest.raises(MindyouError, match="nothing was changed"):
        installing.install(host)
    assert contents(throw_away_home) == files


@each_host
def test_survey_finds_the_host_and_doctor_sees_entries_go(throw_away_home, runtime, host):
    seed(throw_away_home, USERS_FILES[host])
    assert [each.host for each in installing.survey() if each.found] == [host]
    installing.install(host)
    assert "missing" not in complaints(runtime, host)
    seed(throw_away_home, USERS_FILES[host])
    assert f"`mindyou install {host}` again" in complaints(runtime, host)


@pytest.mark.parametrize(
    "text",
    [
        'model = "x"\n',
        'model = "x"\n\n[tui]\nz = 1\n',
        'mcp_servers = { other = { command = "y" } }\n',
        'mcp_servers.other.command = "y"\nmodel = "x"\n',
        '[mcp_servers.a]\ncommand = "y"\n[tui]\nz = 1\n[mcp_servers.b]\ncommand = "y"\n',
        'model = "x"\r\n[tui]\r\nz = 1',
    ],
)
def test_codex_config_of_any_layout_gets_the_server_and_keeps_its_meaning(throw_away_home, text):
    seed(throw_away_home, {".codex/config.toml": text})
    file = throw_away_home / ".codex/config.toml"
    installing.install("codex")
    assert tomllib.loads(file.read_text())["mcp_servers"]["mindyou"]["args"] == ["mcp", "--host", "codex"]
    assert installing.install("codex").changed == []
    installing.uninstall("codex")
    assert tomllib.loads(file.read_text()) == tomllib.loads(text)


def test_codex_passes_its_server_what_pushes_and_postgresql_need(throw_away_home):
    installing.install("codex")
    server = tomllib.loads((throw_away_home / ".codex/config.toml").read_text())["mcp_servers"]["mindyou"]
    assert {"https_proxy", "ALL_PROXY", "no_proxy", "REQUESTS_CA_BUNDLE", "PGPASSWORD"} <= set(server["env_vars"])


def test_codex_server_is_moved_with_mindyou_and_keeps_what_the_user_gave_it(throw_away_home):
    seed(throw_away_home, {".codex/config.toml": '[mcp_servers.mindyou]\ncommand = "/old"\nenabled = true # why\n'})
    installing.install("codex")
    text = (throw_away_home / ".codex/config.toml").read_text()
    assert "enabled = true # why" in text
    assert "/old" not in text


def test_codex_is_granted_no_trust_and_keeps_the_users_own_delay(throw_away_home, runtime):
    seed(throw_away_home, {".codex/config.toml": "thread_unload_delay_secs = 600\n"})
    installing.install("codex")
    config = tomllib.loads((throw_away_home / ".codex/config.toml").read_text())
    assert "hooks" not in config
    assert config["thread_unload_delay_secs"] == 600
    assert "until you trust it" in complaints(runtime, "codex")
    assert "never wakes" in complaints(runtime, "codex")


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("gemini", ".gemini/settings.json", json.dumps({"hooksConfig": {"enabled": False}})),
        ("hermes", ".hermes/config.yaml", "plugins: {disabled: [mindyou]}\n"),
    ],
)
def test_doctor_names_the_file_that_switches_mindyou_off(throw_away_home, runtime, host, name, text):
    seed(throw_away_home, {name: text})
    installing.install(host)
    assert name in complaints(runtime, host)


def test_dsh_is_never_left_a_patch_file_that_holds_no_list(throw_away_home):
    installing.install("dsh")
    file = throw_away_home / ".dsh/cordis.patch.yml"
    file.write_text("# mine\n" + yaml.safe_dump(yaml.safe_load(file.read_text())))
    installing.uninstall("dsh")
    assert file.read_text() == "# mine\n[]\n"


@pytest.mark.parametrize("lost", ["mindyou", "python"])
def test_hook_line_succeeds_once_a_program_has_gone_and_says_so_at_the_start(tmp_path, monkeypatch, lost):
    def run(event):
        ran = subprocess.run(["/bin/sh", "-c", lines[event]], env={"PATH": "/bin"}, capture_output=True, check=True)
        return (ran.stdout + ran.stderr).decode().strip()

    folder = tmp_path / "李 it's"
    folder.mkdir()
    for name in ("mindyou", "python"):
        (folder / name).write_text("#!/bin/sh\necho $PPID $*")
        (folder / name).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    lines = {event: entries.hook_line("gemini", event=event) for event in ("SessionStart", "BeforeAgent")}
    assert run("BeforeAgent") == f"{os.getpid()} hook gemini"
    (folder / lost).unlink()
    assert run("BeforeAgent") == ""
    assert "mindyou install gemini" in json.loads(run("SessionStart"))["systemMessage"]


@pytest.mark.parametrize(("host", "name"), [("gemini", ".gemini/settings.json"), ("codex", ".codex/hooks.json")])
def test_windows_gets_a_line_for_powershell(throw_away_home, monkeypatch, host, name):
    monkeypatch.setattr(f"mindyou.hosts.{host}.installer.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(entries, "program", lambda: ["C:/李 O'Neil’s/mindyou.exe"])
    installing.install(host)
    (handler,) = json.loads((throw_away_home / name).read_text())["hooks"]["SessionEnd"][0]["hooks"]
    assert handler.get("commandWindows", handler["command"]).endswith(f"& 'C:/李 O''Neil’’s/mindyou.exe' hook {host}")
    assert installing.install(host).changed == []


def test_workbuddys_folder_can_be_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBUDDY_CONFIG_DIR", str(tmp_path))
    installing.install("codebuddy")
    assert "hook codebuddy" in (tmp_path / "settings.json").read_text()


def test_opencode_gets_one_whole_plugin_that_doctor_checks(throw_away_home, runtime):
    installing.install("opencode")
    plugin = throw_away_home / ".config/opencode/plugins/mindyou.js"
    assert "plugin_client" not in plugin.read_text()
    assert (installing.install("opencode").changed, complaints(runtime, "opencode")) == ([], "")
    plugin.write_text("")
    assert "again" in complaints(runtime, "opencode")
    installing.uninstall("opencode")
    assert contents(throw_away_home) == {}
