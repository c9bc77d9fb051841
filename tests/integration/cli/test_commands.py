import json
import subprocess

import pytest

from tests.support.commands import MINDYOU, environment, mindyou, mindyou_json
from tests.support.requirements import program


def test_empty_list_says_how_to_begin():
    assert "mindyou add" in mindyou("list").stdout
    assert mindyou_json("list") == []


def test_reminder_goes_through_its_life():
    added = mindyou_json("add", "stand up", "--cron", "0 9 * * 1", "--title", "Posture")
    assert (added["id"], added["status"], added["due_since"], added["closed_by"]) == (1, "active", None, None)
    assert added["next_at"].endswith("T01:00:00Z") and added["warnings"]
    assert mindyou_json("edit", 1, "--daily", "8:15", "--weekdays", "tue,Thu")["kind"] == "weekly"
    assert mindyou_json("pause", 1)["status"] == "paused"
    assert mindyou_json("resume", 1)["next_at"].endswith("T00:15:00Z")
    assert mindyou_json("run", 1)["due_since"]
    assert [(each["destination"], each["state"]) for each in mindyou_json("show", 1)["deliveries"]] == [
        ("conversation", "waiting")
    ]
    assert mindyou_json("snooze", 1, "10", "minutes")["due_since"] is None
    assert mindyou_json("cancel", 1)["status"] == "cancelled"
    assert (len(mindyou_json("list")), len(mindyou_json("list", "--all"))) == (0, 1)
    assert mindyou_json("reopen", 1)["status"] == "active"
    assert mindyou_json("delete", 1, "--yes") == {"id": 1, "deleted": True}


def test_receipt_and_table_give_local_and_relative_times():
    receipt = mindyou("add", "check the build in 30 minutes").stdout
    assert "Asia/Shanghai (in 30 min)" in receipt
    assert "check the build" in mindyou("list").stdout.splitlines()[1]


def test_chinese_reminder_gets_a_chinese_receipt():
    assert "已添加 1：给李总打电话" in mindyou("add", "明天下午三点给李总打电话").stdout


def test_markup_and_escape_codes_stay_text():
    mindyou("add", "[bold]x[/bold] \x1b[2J :smile:", "--after", 60)
    for output in (mindyou("list").stdout, mindyou("show", 1).stdout):
        assert "[bold]x[/bold]" in output and ":smile:" in output and "\x1b" not in output


def test_delete_asks_first():
    mindyou("add", "keep me", "--after", 60)
    assert "--yes" in mindyou("delete", 1, expect=1).stderr
    mindyou("delete", 1, stdin="n\n", expect=1)
    assert len(mindyou_json("list")) == 1
    mindyou("delete", 1, stdin="y\n")
    assert mindyou_json("list") == []


def test_refusal_exits_1_and_bad_usage_2():
    refused = mindyou("add", "x", "--every", 5, "--json", expect=1)
    assert json.loads(refused.stdout)["error"]["code"] == "frequency_too_high"
    assert "no reminder" in mindyou("show", 10**30, expect=1).stderr
    mindyou("add", "x", "--after", 5, "--every", 60, expect=2)
    mindyou("frobnicate", expect=2)


def test_parse_and_detect_store_nothing():
    now = ("--now", "2027-01-04T10:00:00+08:00")
    assert mindyou_json("parse", "下周三下午三点", *now)["upcoming"] == ["2027-01-13T15:00:00+08:00"]
    assert mindyou_json("detect", "明天提醒我给李总打电话", *now)[0]["when"]["date"] == "2027-01-05"
    mindyou("parse", "2月30号", expect=1)
    assert mindyou_json("list", "--all") == []


def test_config_is_set_read_and_checked():
    mindyou("config", "set", "time_zone", "europe/london")
    assert mindyou("config", "get", "time_zone").stdout == "Europe/London\n"
    assert "did you mean max_wakes" in mindyou("config", "set", "maxwakes", 3, expect=1).stderr
    mindyou("config", "set", "max_wakes", "many", expect=1)


def test_damaged_store_is_a_loud_error_and_is_kept(throw_away_home):
    mindyou("add", "precious", "--after", 60)
    store = throw_away_home / ".mindyou" / "mindyou.db"
    damaged = b"garbage!" * 20 + store.read_bytes()[160:]
    store.write_bytes(damaged)
    assert "damaged" in mindyou("list", expect=1).stderr
    assert "damaged" in mindyou("add", "more", "--after", 60, expect=1).stderr
    assert "damaged" in mindyou("doctor", expect=1).stdout
    assert store.read_bytes() == damaged


def test_every_command_has_help():
    names = [
        line.split()[0] for line in mindyou("--help").stdout.split("Reminders:")[1].splitlines() if line[:2] == "  "
    ]
    assert {"add", "serve", "import", "doctor"} <= set(names)


def test_shell_completes_commands():
    script = 'eval "$(mindyou completion bash)"; COMP_WORDS=(mindyou sno); COMP_CWORD=1; '
    script += '_mindyou_completion mindyou; echo "${COMPREPLY[@]}"'
    path = f"{MINDYOU.removesuffix('mindyou')}:/usr/bin:/bin"
    done = subprocess.run(
        [program("bash", "install it"), "-c", script], capture_output=True, env=environment(PATH=path)
    )
    assert done.stdout.split() == [b"snooze"]


@pytest.fixture
def gbk_locale(tmp_path):
    localedef = program("localedef", "install the locales package")
    subprocess.run([localedef, "-f", "GBK", "-i", "zh_CN", tmp_path / "zh_CN.GBK"], check=True)
    return {"LOCPATH": str(tmp_path), "LC_ALL": "zh_CN.GBK"}


def test_commands_work_under_a_gbk_locale(gbk_locale):
    def run(*arguments):
        command = [MINDYOU, *(argument.encode("gbk") for argument in arguments)]
        return subprocess.run(command, capture_output=True, check=True, env=environment(**gbk_locale)).stdout

    assert "已添加 1：交报告" in run("add", "明天交报告", "--important").decode("gbk")
    assert "交报告" in run("list").decode("gbk")
    assert json.loads(run("list", "--json"))[0]["text"] == "交报告"


@pytest.mark.parametrize("coercion", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_commands_work_under_the_c_locale(coercion):
    locale = {"LC_ALL": "C", **coercion}
    mindyou("add", "明天交报告", "--important", env=locale)
    assert "交报告" in mindyou("list", env=locale).stdout
    assert mindyou_json("list", env=locale)[0]["text"] == "交报告"


def test_several_are_closed_at_once_or_not_at_all():
    for errand in ("buy milk", "buy paint", "call Ann"):
        mindyou("add", errand, "--after", "600")
    assert mindyou_json("done", 1, 9, expect=1)["error"]["code"] == "schedule_not_found"
    assert [each["id"] for each in mindyou_json("list", "--search", "BUY")] == [1, 2]
    assert [each["status"] for each in mindyou_json("cancel", 1, 3)] == ["cancelled", "cancelled"]
    assert [each["id"] for each in mindyou_json("list", "--all", "--search", "#3 ann")] == [3]
    assert "No reminder holds" in mindyou("list", "--search", "milk").stdout


def test_done_on_a_series_warns_only_when_nothing_of_it_was_due():
    mindyou("add", "stretch", "--every", "2h")
    assert "its next time still comes" in mindyou("done", 1).stdout
    mindyou("run", 1)
    assert "still comes" not in mindyou("done", 1).stdout


def test_exceptions_are_given_and_removed():
    added = mindyou_json("add", "stretch", "--daily", "9:00", "--except", "weekends", "--except", "wednesdays")
    assert added["schedule"] == "every day at 09:00, except weekends and Wednesday"
    assert mindyou_json("edit", 1, "--except", "0")["schedule"] == "every day at 09:00"


def test_options_in_seconds_take_lengths_too():
    added = mindyou_json("add", "stretch", "--every", "1h30m", "--nag", "10m", "--expires-after", "2d")
    assert (added["schedule"], added["nag"], added["expires_after"]) == ("every 90 minutes", 600, 172_800)
    for length in ("1mo", "1d@20:00", "soon"):
        assert "like 10m" in mindyou("add", "stretch", "--after", length, expect=2).stderr


def test_id_may_be_written_as_the_digest_prints_it():
    mindyou("add", "stretch", "--after", 60)
    assert "list --search" in mindyou("done", "stretch", expect=2).stderr
    assert mindyou_json("show", "#1")["id"] == 1
    assert mindyou_json("done", "#1")["status"] == "done"


def test_misspelt_command_gets_the_nearest_one():
    assert "Did you mean 'list'?" in mindyou("lst", expect=2).stderr
