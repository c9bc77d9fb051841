"""The project as a newcomer gets it: from a wheel, from a git URL, and by following the README."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from tests.support.commands import environment
from tests.support.packaging import clean_environment_with, fresh_clone, installing_environment, run
from tests.support.requirements import ROOT, program

pytestmark = pytest.mark.timeout(600)


def wheel_of(clone, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, clone, env=installing_environment())
    return next(folder.glob("*.whl"))


def wait_for(pattern, log, process, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := re.search(pattern, log.read_text())):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.2)
    return found[0]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_clean_install_has_every_file_and_runs_the_main_job(source, tmp_path):
    clone = fresh_clone(tmp_path / "clone")
    requirement = wheel_of(clone, tmp_path) if source == "wheel" else f"git+{clone.as_uri()}"
    programs = clean_environment_with(requirement, tmp_path / "venv")
    (installed,) = programs.parent.glob("lib/*/site-packages/mindyou")
    shipped = [path.relative_to(clone / "src/mindyou") for path in (clone / "src/mindyou").rglob("*") if path.is_file()]
    assert [path for path in shipped if not (installed / path).is_file()] == []

    run(programs / "mindyou", "install", "claude-code", env=environment())
    hooks = json.loads(Path("~/.claude/settings.json").expanduser().read_text())["hooks"]

    def hook(event, **fields):
        payload = json.dumps({"session_id": "a", "cwd": os.getcwd(), "hook_event_name": event, **fields})
        return run("sh", "-c", hooks[event][0]["hooks"][0]["command"], input=payload, env=environment())

    hook("UserPromptSubmit", prompt="remind me in 1 second to check the kiln")
    time.sleep(1)
    assert "check the kiln" in hook("UserPromptSubmit", prompt="hello")
    assert "command_not_found" in hook("PostToolUseFailure", tool_name="Bash", error="bash: zzz: command not found")
    assert json.loads(run(programs / "reminder-engine", "list", env=environment()))["pending"]


def test_readme_commands_lead_from_a_clone_to_a_fired_reminder(tmp_path):
    clone, log = fresh_clone(tmp_path / "clone"), tmp_path / "log"
    blocks = {
        name: re.findall(r"```sh\n(.*?)```", (clone / name).read_text(), re.DOTALL)
        for name in ("README.md", "README.zh.md")
    }
    program("make", "install it")
    with log.open("w") as output:
        first_terminal = subprocess.Popen(
            ["sh", "-c", blocks["README.md"][0]],
            cwd=clone,
            env=installing_environment(PYTHON=sys.executable, PORT="0", PIP_COMPILE="0"),
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        address = wait_for(r"http://127\.0\.0\.1:\d+/\S+", log, first_terminal, seconds=400)
        wait_for("mindyou add", log, first_terminal)
        for (_, second_terminal, *rest), words in zip(blocks.values(), ("stretch", "喝水"), strict=True):
            run("sh", "-ec", second_terminal, cwd=clone, env=environment())
            wait_for(rf"#\d+\W+{words}", log, first_terminal)
            run("sh", "-ec", "".join(rest), cwd=clone, env=environment(PATH=f"{clone}/.venv/bin:{os.defpath}"))
        with httpx.Client(follow_redirects=True, trust_env=False) as browser:
            assert "renew the passport" in browser.get(address).text
    finally:
        os.killpg(first_terminal.pid, signal.SIGTERM)
        first_terminal.wait()


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
