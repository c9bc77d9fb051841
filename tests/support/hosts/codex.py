"""Codex: the app server, the terminal interface, and one-shot runs."""

import re

import tomlkit

from tests.support.hosts import install
from tests.support.hosts.chat import Chat, TerminalChat
from tests.support.hosts.process import Process
from tests.support.hosts.script import Call
from tests.support.hosts.terminal import Terminal


class Codex:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.env = {}
        sandbox.put_on_path("codex", install.program("codex"))
        provider = {"name": "scripted", "base_url": f"{model.url}/v1", "wire_api": "responses"}
        config = {
            "model": "scripted",
            "model_provider": "scripted",
            "approval_policy": "never",
            "sandbox_mode": "danger-full-access",
            "check_for_update_on_startup": False,
            # By default the first turn goes without the tools of a server that is slow to start.
            "mcp_optional_startup_grace_ms": 60_000,
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"apps": False, "plugins": False, "daemon_updates": False},
            # Not given as -c flags: with any of those, the terminal interface does without its daemon.
            "tui": {"terminal_title": ["run-state"], "status_line": ["thread-id"], "animations": False},
            "model_providers": {"scripted": provider},
            "projects": {str(sandbox.project): {"trust_level": "trusted"}},
        }
        self.config_file = sandbox.seed(".codex/config.toml", tomlkit.dumps(config))
        self.hooks_file = self.config_file.with_name("hooks.json")

    @staticmethod
    def shell(command):
        return Call("^exec_command$", cmd=command, yield_time_ms=30_000)

    def trust_hooks(self):
        """Approve every configured hook, as the user does in Codex's review. Until then none of them runs."""
        server = self._start_server()
        hooks = server.call("hooks/list", cwds=[str(self.sandbox.project)])["data"][0]["hooks"]
        assert hooks, "Codex found no hook to trust"
        approvals = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        server.call("config/value/write", keyPath="hooks.state", value=approvals, mergeStrategy="upsert")
        server.close()

    def start(self, resume=None, fork=None):
        """Open a conversation on an app server of its own, as an IDE does."""
        server = self._start_server()
        if resume or fork:
            opened = server.call("thread/fork" if fork else "thread/resume", threadId=fork or resume)
        else:
            opened = server.call("thread/start", cwd=str(self.sandbox.project))
        return CodexServer(self.model, server, opened["thread"]["id"])

    def start_tui(self, *flags, resume=None, fork=None):
        """The terminal interface. It starts a daemon, which runs the conversation and outlives `quit` and `kill`."""
        opening = ["fork", fork] if fork else ["resume", resume] if resume else []
        return CodexTui(self.model, Terminal(self.sandbox, "codex", *opening, *flags, env=self.env))

    def run_once(self, prompt, *flags, resume=None):
        opening = ["resume", resume] if resume else []
        return self.sandbox.run("codex", "exec", "--skip-git-repo-check", *flags, *opening, prompt, env=self.env)

    def stop_daemon(self):
        """Until this, only the terminal interface can open a conversation that the daemon has loaded."""
        self.sandbox.run("codex", "app-server", "daemon", "stop", env=self.env)

    def _start_server(self):
        server = Process(self.sandbox, "codex", "app-server", env=self.env)
        server.call("initialize", clientInfo={"name": "tests", "version": "1"}, capabilities={"experimentalApi": True})
        server.write({"method": "initialized"})
        return server


class CodexServer(Chat):
    def __init__(self, model, process, conversation):
        super().__init__(model, process)
        self.process = process
        self.conversation = conversation

    def send(self, text):
        self.process.call("turn/start", threadId=self.conversation, input=[{"type": "text", "text": text}])

    def is_idle(self):
        return self._running_turn() is None

    def interrupt(self):
        self.process.call("turn/interrupt", threadId=self.conversation, turnId=self._running_turn())
        self.wait_idle()

    def quit(self):
        self.process.close()

    def _running_turn(self):
        running = None
        for event in self.process.events:
            if event.get("method") in ("turn/started", "turn/completed"):
                running = event["params"]["turn"]["id"] if event["method"] == "turn/started" else None
        return running


class CodexTui(TerminalChat):
    _conversation = None

    @property
    def conversation(self):
        if not self.terminal.has_exited:
            status_line = "\n".join(self.terminal.screen.splitlines()[-3:])
            if shown := re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", status_line):
                self._conversation = shown[0]
        return self._conversation

    def is_idle(self):
        return self.terminal.title == "Ready"

    def interrupt(self):
        """Press Esc during a turn."""
        self.terminal.wait_for("esc to interrupt")
        self.terminal.press("Escape")
        self.wait_idle()
