import json
import os
import subprocess

import pytest

from tests.support.commands import MINDYOU, environment, mindyou, mindyou_json


def test_import_prints_renumbering_and_refusals_and_exits_with_1(life_log):
    mindyou("add", "mine")
    result = mindyou("import", life_log((1, "刷墙"), (2, "量窗帘", "01/02/2027")), expect=1)
    assert "Number 1 is not free, so it becomes 2: 刷墙" in result.stdout
    assert len(result.stderr.splitlines()) == 1 and "id 2: task_date is '01/02/2027'" in result.stderr


def test_a_dry_run_can_be_read_by_a_program(samples):
    report = mindyou_json("import", samples / "pending.json", "--dry-run")
    assert (report["dry_run"], report["reminders"], report["refused"]) == (True, 3, [])
    assert mindyou_json("list") == []


def test_a_terminal_shows_progress(samples):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    subprocess.run([MINDYOU, "import", samples / "pending.json"], stderr=terminal, env=environment(), check=True)
    assert b"100%" in os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("form", ["json", "ics", "smart-reminder"])
def test_an_export_is_utf_8_in_any_locale_and_can_be_piped_back(form):
    mindyou("add", "明天买菜🥬")
    env = environment(LC_ALL="C", PYTHONIOENCODING="gbk", PYTHONUTF8="0")
    text = subprocess.run([MINDYOU, "export", "--format", form], capture_output=True, env=env).stdout.decode()
    mindyou("import", "/dev/stdin", stdin=text, env={"MINDYOU_OWNER": "other"})
    assert mindyou_json("list", env={"MINDYOU_OWNER": "other"})[0]["text"] == "买菜🥬"


def test_export_replaces_nothing_unless_told_to(tmp_path):
    (tmp_path / "history.json").write_text("precious")
    arguments = ("export", "--format", "smart-reminder", "--output", tmp_path)
    assert "--force" in mindyou(*arguments, expect=1).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"history.json": "precious"}
    mindyou(*arguments, "--force")
    assert [json.loads(path.read_text()) for path in tmp_path.iterdir()] == [[], []]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that is always full")
def test_an_export_to_a_full_disk_fails_clearly():
    with open("/dev/full", "w") as full:
        result = subprocess.run([MINDYOU, "export"], stdout=full, stderr=subprocess.PIPE, env=environment())
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert b"could not be written in full" in result.stderr


def test_json_under_a_calendar_s_name_is_pointed_out(tmp_path):
    arguments = ("export", "--output", tmp_path / "mine.ics")
    assert "--format ics" in mindyou(*arguments).stderr
    assert not mindyou(*arguments, "--format", "ics", "--force").stderr
