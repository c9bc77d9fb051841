"""One store behind two real hosts."""

from tests.support.hosts import scenes
from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.codex import Codex

pytest_plugins = ["tests.support.hosts.fixtures"]


def test_reminder_said_in_claude_code_comes_up_in_codex_and_closes_everywhere(sandbox, model):
    claude, codex = ClaudeCode(sandbox, model), Codex(sandbox, model)
    claude.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-vscode"
    # The hosts do not have this variable, so each must find the store through its record.
    home = {"MINDYOU_HOME": str(sandbox.home / "my reminders")}
    for name in ("claude-code", "codex"):
        sandbox.run("mindyou", "install", name, env=home)
    codex.trust_hooks()

    said = claude.start()
    said.say("明天下午三点提醒我给李总打电话")
    said.quit()
    sandbox.run("mindyou", "run", "1", env=home)

    reminded = codex.start()
    assert "给李总打电话" in reminded.say("早", "别忘了给李总打电话。").new
    reminded.say("打完了")
    reminded.quit()

    assert "李总" not in claude.start().say("还有什么事？").text
    sandbox.env |= home
    assert (scenes.stored(sandbox)["status"], scenes.stored(sandbox)["closed_by"]) == ("done", "user")
    assert not (sandbox.home / "my reminders/faults.log").exists()
