"""Smart Reminder's three scenarios in the real Claude Code: said in passing, listed, and finished."""

import json
from datetime import UTC, datetime, timedelta

from mindyou.engine.runtime import Runtime
from mindyou.store import reminders
from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.script import Call

pytest_plugins = ["tests.support.hosts.fixtures"]

DAY = timedelta(days=1)


def let_a_day_pass(home):
    """The host's clock cannot be moved, so what was stored is moved back."""
    runtime = Runtime(home)
    for reminder in reminders.of_owner(runtime.db, runtime.owner):
        at = reminder.scheduled_at - DAY
        moved = reminder._replace(schedule=reminder.schedule._replace(start=at), scheduled_at=at)
        reminders.update(runtime.db, [(reminder, moved._replace(created_at=reminder.created_at - DAY))])
    runtime.close()


def test_what_is_said_in_passing_comes_up_next_day_and_closes_when_done(sandbox, model):
    # A zone in which it is about noon, so that "tomorrow" is unambiguous and the day has begun.
    sandbox.env["TZ"] = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
    home = sandbox.home / "my reminders"
    claude = ClaudeCode(sandbox, model)
    claude.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-vscode"
    sandbox.run("mindyou", "install", "claude-code", env={"MINDYOU_HOME": str(home)})

    today = claude.start()
    assert "已经存好" in today.say("明天提醒我给李总打电话", "收到，织金项目今天继续？").new
    today.say("3天后提醒我提交修改版")
    today.quit()
    let_a_day_pass(home)

    tomorrow = claude.start()
    morning = tomorrow.say("早", "今天要给李总打电话，别忘了。织金项目昨天改到哪了？")
    assert "今天要给李总打电话" in morning.new
    assert "提交修改版" not in morning.text

    tomorrow.say("打完了", "好嘞。")
    tomorrow.say("我有哪些提醒？", Call("reminder_list", include_closed=True), "还有一条。")
    listed = json.JSONDecoder().raw_decode(model.latest.tool_result)[0]["items"]
    assert [(item["text"], item["status"]) for item in listed] == [("提交修改版", "active"), ("给李总打电话", "done")]

    tomorrow.say("删除提醒提交修改版", Call("reminder_update", id=listed[0]["id"], action="delete"), "删掉了。")
    assert json.loads(sandbox.run("mindyou", "list", "--json", env={"MINDYOU_HOME": str(home)}).stdout) == []
    assert not (home / "faults.log").exists()
