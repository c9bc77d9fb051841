"""Hermes Agent: its terminal chat and one-shot runs."""

import re

import yaml

from tests.support.hosts import install
from tests.support.hosts.chat import TerminalChat
from tests.support.hosts.script import Call
from tests.support.hosts.terminal import Terminal


class Hermes:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.env = {}
        sandbox.put_on_path("hermes", install.program("hermes"))
        config = {
            "model": {
                "provider": "custom",
                "default": "scripted",
                "base_url": f"{model.url}/v1",
                "api_key": "scripted",
                "context_length": 200_000,
            },
            # By default the first turn goes without the tools of a server that is slow to start.
            "mcp_discovery_timeout": 60,
            # After ten calls or turns, a review in the background would take the next scripted replies.
            "skills": {"creation_nudge_interval": 0},
            "memory": {"nudge_interval": 0},
            "model_catalog": {"enabled": False},
            "security": {"allow_lazy_installs": False, "tirith_enabled": False},
        }
        self.config_file = sandbox.seed(".hermes/config.yaml", yaml.safe_dump(config))

    @staticmethod
    def shell(command):
        return Call("^terminal$", command=command)

    def start(self, *flags, resume=None, fork=None):
        terminal = Terminal(self.sandbox, *self._command(flags, fork or resume), env=self.env)
        chat = HermesChat(self.model, terminal)
        if fork:
            chat.branch()
        return chat

    def run_once(self, prompt, *flags, resume=None):
        return self.sandbox.run(*self._command(["--quiet", "--query", prompt, *flags], resume), env=self.env)

    def _command(self, flags, resume):
        return ["hermes", "chat", *flags, *(["--resume", resume] if resume else [])]


class HermesChat(TerminalChat):
    @property
    def conversation(self):
        shown = re.findall(r"[Ss]ession:\s+(\d{8}_\d{6}_\w+)", self.terminal.history)
        return shown[-1] if shown else None

    def is_idle(self):
        # During a turn the prompt sign has another sign before it.
        prompts = [line for line in self.terminal.screen.splitlines() if "❯" in line]
        return bool(prompts) and prompts[-1].startswith("❯")

    def branch(self):
        self._change_conversation("/branch")
