import os
import plistlib
import shlex
import shutil
import subprocess
import sys

import pytest

from mindyou import MindyouError
from mindyou.engine import service as worker_service
from tests.support import commands
from tests.support.commands import mindyou

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the command picks systemd only on Linux")

LAUNCHCTL = """case $1 in
    print) [ -s "$0.loaded" ];;
    bootstrap) echo yes > "$0.loaded";;
    bootout) : > "$0.loaded";;
esac"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """PATH holds nothing else, so the machine's own service manager cannot be reached."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def stand_in(name, script=""):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> "$0.calls"\n{script}\n')
        (tmp_path / name).chmod(0o755)
        return lambda: (tmp_path / f"{name}.calls").read_text().splitlines()

    return stand_in


def service(action, expect=0, **variables):
    return mindyou("service", action, expect=expect, env={"PATH": os.environ["PATH"], **variables})


def test_the_systemd_unit_is_private_enabled_and_runs_a_worker_on_the_same_store(stand_in, throw_away_home):
    calls, home = stand_in("systemctl"), throw_away_home / '我的 "100%" $home'
    service("install", MINDYOU_HOME=str(home), UNRELATED="left out")
    unit = throw_away_home / ".config/systemd/user/mindyou.service"
    assert calls() == ["--user daemon-reload", "--user enable mindyou.service", "--user restart mindyou.service"]
    assert unit.stat().st_mode & 0o077 == 0 and "UNRELATED" not in unit.read_text()
    settings = [line.replace("%%", "%").split("=", 1) for line in unit.read_text().splitlines() if "=" in line]
    variables = dict(shlex.split(value)[0].split("=", 1) for key, value in settings if key == "Environment")
    assert (variables["MINDYOU_HOME"], variables["TZ"]) == (str(home), "Asia/Shanghai")
    command = [*shlex.split(dict(settings)["ExecStart"]), "--once"]
    subprocess.run(command, env={**variables, "HOME": str(throw_away_home)}, check=True)

    assert "removed" in service("uninstall").stdout and "not installed" in service("uninstall").stdout
    assert calls()[3:] == ["--user disable --now mindyou.service"] and not unit.exists()


def test_the_service_keeps_what_pushes_and_postgresql_need(stand_in, throw_away_home):
    stand_in("systemctl")
    names = ("all_proxy", "REQUESTS_CA_BUNDLE", "PGPASSWORD", "PGSSLROOTCERT")
    service("install", **dict.fromkeys(names, "kept"))
    unit = (throw_away_home / ".config/systemd/user/mindyou.service").read_text()
    assert {f'Environment="{name}=kept"' for name in names} <= set(unit.splitlines())


def test_systemd_finds_no_fault_in_the_unit(stand_in, throw_away_home, tmp_path):
    analyze = shutil.which("systemd-analyze", path=os.defpath) or pytest.skip("systemd is not installed")
    stand_in("systemctl")
    path = worker_service.install(str(throw_away_home / '我的 "100%" \\ $home'))
    environment = commands.environment(XDG_RUNTIME_DIR=str(tmp_path))
    done = subprocess.run(
        [analyze, "verify", "--user", "--man=no", path], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0 and "mindyou.service" not in done.stderr, done.stderr


def test_a_missing_or_failing_manager_is_reported(stand_in, throw_away_home):
    assert "systemctl was not found" in service("install", expect=1).stderr
    assert not (throw_away_home / ".config").exists()
    stand_in("systemctl", "echo 'Failed to connect to bus' >&2; exit 1")
    assert "Failed to connect to bus" in service("install", expect=1).stderr


def test_the_launchd_agent_is_loaded_replaced_and_removed(stand_in, throw_away_home):
    calls, home = stand_in("launchctl", LAUNCHCTL), str(throw_away_home / "<a & b>")
    worker_service.install(home, "darwin")
    path = worker_service.install(home, "darwin")
    with open(path, "rb") as file:
        agent = plistlib.load(file)
    assert agent["EnvironmentVariables"]["MINDYOU_HOME"] == home and agent["KeepAlive"]
    assert worker_service.uninstall("darwin") == path and not os.path.exists(path)
    verbs = [call.split()[0] for call in calls() if not call.startswith("print")]
    assert verbs == ["enable", "bootstrap", "bootout", "enable", "bootstrap", "bootout"]


def test_a_windows_user_is_told_what_to_do(stand_in):
    with pytest.raises(MindyouError, match=r"shell:startup.* -m mindyou worker"):
        worker_service.install("home", "win32")
