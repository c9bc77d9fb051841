import json
import os
import re
import subprocess
import sys
from datetime import date, datetime, timedelta
from importlib.resources import files
from pathlib import Path

import pytest

from mindyou.engine import configuring
from mindyou.engine.reminders import lookup
from mindyou.model.errors import MindyouError
from mindyou.transfer import smart_commands
from mindyou.transfer.formats.smart_reminder import id_of, record_of
from tests.support.clock import SHANGHAI
from tests.support.commands import environment, mindyou

COMMAND = str(Path(sys.executable).with_name("reminder-engine"))
SCRIPT = str(files("mindyou") / "skills" / "smart-reminder" / "reminder_engine.py")
OLD = {"id": "rem_20260101_090000_001", "time_raw": "明天", "time_parsed": "2026-01-02", "action": "还书"}


def run(*arguments, expect=0, program=(COMMAND,), **env):
    result = subprocess.run([*program, *arguments], capture_output=True, encoding="utf-8", env=environment(**env))
    assert result.returncode == expect, result.stdout + result.stderr
    return result


def answer(*arguments, **options):
    return json.loads(run(*arguments, **options).stdout)


@pytest.fixture
def old_pending(throw_away_home):
    path = throw_away_home / ".workbuddy" / "smart-reminder" / "pending.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps([OLD]))
    return path


def test_detect_answers_in_the_originals_words_and_spacing():
    expected = '{"has_reminder": true, "reminders": [{"time_raw": "明天", "time": "明天", "action": "给李总打电话"}]}\n'
    assert run("detect", "明天提醒我给李总打电话", PYTHONIOENCODING="ascii").stdout == expected
    assert run("detect").stdout == '{"has_reminder": false, "reminders": []}\n'


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("3月5日提醒我交税", [("3月5日", "交税")]),
        ("你还记得我吗", []),
        ("明天不用提醒我开会了", []),
        ("明天要去银行", [("明天", "去银行")]),
        ("remind me to call the bank tomorrow", [("tomorrow", "call the bank")]),
        ("明天提醒我交报告，后天提醒我买票", [("明天", "交报告"), ("后天", "买票")]),
        ("明天开会，记得提醒我", [("明天", "开会")]),
    ],
)
def test_detect_has_none_of_the_originals_faults(message, found):
    assert [(each["time"], each["action"]) for each in answer("detect", message)["reminders"]] == found


def test_a_reminder_is_added_listed_and_done():
    added = answer("add", "2020-01-01", "交税")
    assert added["success"] is True and re.fullmatch(r"rem_\d{8}_\d{6}_\d{3}", added["id"])
    (record,) = answer("check")["due"]
    assert answer("list") == {"pending": [record]}
    assert abs(
        datetime.fromisoformat(record.pop("created_at")).replace(tzinfo=SHANGHAI) - datetime.now(SHANGHAI)
    ) < timedelta(hours=1)
    day = "2020-01-01"
    assert record == {
        "id": added["id"],
        "time_raw": day,
        "time": day,
        "time_parsed": day,
        "action": "交税",
        "status": "pending",
    }
    assert run("done", added["id"]).stdout == '{"success": true}\n'
    assert answer("remove", added["id"]).keys() == {"success", "error"}
    assert answer("check") == {"due": []}


@pytest.mark.parametrize("arguments", [(), ("frobnicate",), ("add", "明天"), ("done",)])
def test_bad_usage_is_an_error_on_stdout(arguments):
    assert answer(*arguments, expect=1).keys() == {"error"}


def test_a_damaged_store_is_an_error_not_an_empty_list(throw_away_home):
    (throw_away_home / ".mindyou").mkdir()
    (throw_away_home / ".mindyou" / "mindyou.db").write_text("not a database" * 100)
    assert "mindyou.db" in answer("check", expect=1)["error"]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        *(("三天后", "2026-12-28"), ("大后天", "2026-12-28"), ("下周六", "2027-01-02"), ("5号", "2027-01-05")),
        *(("2030年1月1日", "2030-01-01"), ("半小时后", "2026-12-25"), ("2026-13-45", None), ("", None)),
    ],
)
def test_dates_have_none_of_the_originals_faults(words, day, runtime, clock):
    clock.set("2026-12-25 10:00")
    record = record_of(runtime.scope(), smart_commands.add(runtime.scope(), words, "办事"))
    assert (record["time_raw"], record["time_parsed"]) == (words, day)
    assert smart_commands.due(runtime.scope()) == []


def test_check_lists_all_that_is_due_and_changes_nothing(runtime, clock):
    for words in ("今天下午3点", "今天", "有空的时候", "每天中午12点", "半小时后", "明天下午3点"):
        smart_commands.add(runtime.scope(), words, words)
    clock.set("15:00")
    before = lookup.everything(runtime.scope())
    assert [each.id for each in smart_commands.due(runtime.scope())] == [1, 2, 3, 4, 5]
    assert lookup.everything(runtime.scope()) == before
    assert len({each.alias for each in before}) == 6


def test_done_lets_a_repeating_reminder_go_on_and_remove_ends_it(runtime, clock, engine):
    old_id = id_of(smart_commands.add(runtime.scope(), "每天中午12点", "吃药"))
    clock.set("13:00")
    smart_commands.close(runtime.scope(), old_id, for_good=False)
    assert smart_commands.due(runtime.scope()) == [] and engine.get(1).next_at.date() == date(2027, 1, 5)
    smart_commands.close(runtime.scope(), old_id, for_good=True)
    assert smart_commands.pending(runtime.scope()) == []


def test_reminders_made_elsewhere_are_seen_unless_bound_paused_or_expired(runtime, engine, clock):
    engine.add("plain", after=60)
    engine.add("bound", after=60, conversation="c1")
    engine.add("expired", after=60, expires_after=60)
    engine.pause(engine.add("paused", after=60).id)
    clock.advance(hours=1)
    (plain,) = smart_commands.due(runtime.scope())
    assert "bound" not in [each.text for each in smart_commands.pending(runtime.scope())]
    with pytest.raises(MindyouError):
        smart_commands.close(runtime.scope(), "2", for_good=True)
    smart_commands.close(runtime.scope(), id_of(plain), for_good=False)
    assert engine.get(1).status == "done"


def test_nothing_is_due_while_switched_off(runtime):
    smart_commands.add(runtime.scope(), "今天", "办事")
    configuring.switch(runtime.scope(), False)
    assert smart_commands.due(runtime.scope()) == []


def test_old_files_are_adopted_once_and_left_untouched(old_pending):
    before = old_pending.read_bytes()
    assert [each["id"] for each in answer("check")["due"]] == [OLD["id"]]
    assert answer("list", MINDYOU_OWNER="other") == {"pending": []}
    assert answer("done", OLD["id"]) == {"success": True}
    mindyou("delete", 1, "--yes")
    assert answer("list") == {"pending": []}
    assert old_pending.read_bytes() == before and os.listdir(old_pending.parent) == ["pending.json"]


def test_twenty_first_uses_at_once_lose_and_double_nothing(old_pending, either_store):
    old_pending.write_text(json.dumps([OLD | {"action": f"old {number}"} for number in range(30)]))
    commands = [[COMMAND, "add", "明天", f"new {number}"] for number in range(20)]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) for command in commands]
    assert all(json.loads(process.communicate()[0])["success"] for process in started)
    pending = answer("list")["pending"]
    assert len(pending) == len({each["id"] for each in pending}) == len({each["action"] for each in pending}) == 50


def test_a_damaged_old_file_is_reported_kept_and_tried_again(old_pending):
    whole = old_pending.read_text()
    old_pending.write_text(whole[:-9])
    result = run("add", "明天", "新的")
    assert json.loads(result.stdout)["success"] and "pending.json is not valid JSON" in result.stderr
    assert old_pending.read_text() == whole[:-9]
    old_pending.write_text(whole)
    assert [each["action"] for each in answer("list")["pending"]] == ["新的", "还书"]


def test_a_bad_old_record_is_reported_each_time_without_bringing_back_the_others(old_pending):
    old_pending.write_text(json.dumps([OLD, OLD | {"id": "rem_2", "time_parsed": "01/02/2027"}]))
    assert "rem_2" in run("list").stderr
    mindyou("delete", 1, "--yes")
    result = run("list")
    assert "rem_2" in result.stderr and json.loads(result.stdout) == {"pending": []}


def test_the_skills_script_works_from_a_python_without_mindyou(tmp_path):
    bare = (sys.executable, "-I", "-S", SCRIPT)
    assert "install mindyou" in answer("list", program=bare, expect=1, PATH=str(tmp_path))["error"]
    (tmp_path / "reminder-engine").symlink_to(COMMAND)
    assert answer("add", "明天", "it's $HOME", program=bare, PATH=str(tmp_path))["success"]
    assert answer("list", program=(sys.executable, SCRIPT))["pending"][0]["action"] == "it's $HOME"
    assert "error" in answer("done", program=bare, expect=1, PATH=str(tmp_path))
