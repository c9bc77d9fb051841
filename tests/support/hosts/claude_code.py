"""Claude Code: stream-json, the terminal interface, and one-shot runs."""

import contextlib
import json
import re
import uuid

from tests.support.hosts import install
from tests.support.hosts.chat import Chat, TerminalChat
from tests.support.hosts.process import Process
from tests.support.hosts.script import Call
from tests.support.hosts.terminal import Terminal

API_KEY = "sk-ant-scripted-model-accepts-any-key"
SWITCHES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1",
    # A suggestion is a request like a turn's, so it would take a reply from the script.
    "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_TELEMETRY": "1",
    # By default a headless first turn goes without the tools of a server that is slow to start.
    "MCP_CONNECTION_NONBLOCKING": "0",
    "MCP_CONNECT_TIMEOUT_MS": "60000",
}


class ClaudeCode:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.env = SWITCHES | {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": API_KEY}
        self.allowed_tools = ["Bash", "Read", "Agent", "mcp__mindyou"]
        sandbox.put_on_path("claude", install.program("claude-code"))
        self.settings_file = sandbox.seed(".claude/settings.json", {})
        self.state_file = sandbox.seed(
            ".claude.json",
            {
                "hasCompletedOnboarding": True,
                "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
                "projects": {str(sandbox.project): {"hasTrustDialogAccepted": True}},
            },
        )

    @staticmethod
    def shell(command):
        return Call("^Bash$", command=command)

    def start(self, *flags, resume=None, fork=None):
        """Open a conversation over stream-json, as an IDE or the SDK does."""
        streams = ["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
        command = self._command([*streams, *flags], resume, fork)
        return ClaudeStream(self.model, Process(self.sandbox, *command, env=self.env))

    def start_tui(self, *flags, resume=None, fork=None):
        log = self.sandbox.logs / f"claude-{uuid.uuid4().hex[:8]}.log"
        terminal = Terminal(self.sandbox, *self._command([f"--debug-file={log}", *flags], resume, fork), env=self.env)
        terminal.wait_until(lambda: self._servers_have_started(log), "the MCP servers to start")
        return ClaudeTui(self.model, terminal, self.sandbox.home / ".claude/sessions" / f"{terminal.pid}.json")

    def run_once(self, prompt, *flags, resume=None, fork=None):
        return self.sandbox.run(*self._command(["--print", prompt, *flags], resume, fork), env=self.env)

    def _servers_have_started(self, log):
        """The terminal interface takes prompts before its servers are up, and only its log tells when they are."""
        text = log.read_text(errors="replace") if log.exists() else ""
        settled = re.findall(r'MCP server "(.+?)": (?:Connection established|Connection failed)', text)
        return set(json.loads(self.state_file.read_text()).get("mcpServers", {})) <= set(settled)

    def _command(self, flags, resume, fork):
        command = ["claude", f"--allowedTools={','.join(self.allowed_tools)}", "--permission-mode=default", *flags]
        if fork:
            return [*command, "--resume", fork, "--fork-session"]
        return [*command, "--resume", resume] if resume else command


class ClaudeStream(Chat):
    def __init__(self, model, process):
        super().__init__(model, process)
        self.process = process
        process.write({"type": "control_request", "request_id": "hello", "request": {"subtype": "initialize"}})
        process.wait_until(lambda: any(e["type"] == "control_response" for e in process.events), "Claude Code to start")

    @property
    def conversation(self):
        """Known from the first turn on."""
        return [event["session_id"] for event in self.process.events if event.get("subtype") == "init"][-1]

    def send(self, text):
        self.process.write({"type": "user", "message": {"role": "user", "content": text}})

    def quit(self):
        self.process.close()

    def is_idle(self):
        states = [event["state"] for event in self.process.events if event.get("subtype") == "session_state_changed"]
        return not states or states[-1] == "idle"


class ClaudeTui(TerminalChat):
    def __init__(self, model, terminal, status_file):
        self._status_file = status_file
        self._last_status = {}
        terminal.wait_for("❯")
        super().__init__(model, terminal)

    @property
    def conversation(self):
        return self._status().get("sessionId")

    def is_idle(self):
        return self._status().get("status") == "idle" and "esc to interrupt" not in self.terminal.screen

    def interrupt(self):
        """Press Esc during a turn."""
        self.terminal.wait_for("esc to interrupt")
        self.terminal.press("Escape")
        self.wait_idle()
        # A prompt that had no reply yet is put back in the input box.
        self.terminal.press("C-u")

    def clear(self):
        self._change_conversation("/clear")

    def compact(self):
        self._model.script("<summary>The user asked for something, and it was done.</summary>")
        self.send("/compact")
        self.terminal.wait_for("Compacted")
        self.wait_idle()

    def _status(self):
        # The file may be not yet written, half written, or removed at exit.
        with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
            self._last_status = json.loads(self._status_file.read_text())
        return self._last_status
