"""Gemini CLI: the terminal interface and one-shot runs. It cannot fork a conversation."""

import re

from tests.support import requirements
from tests.support.hosts import install
from tests.support.hosts.chat import TerminalChat
from tests.support.hosts.script import Call
from tests.support.hosts.terminal import Terminal

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
    "ui": {"footer": {"items": ["session-id"]}},
}


class Gemini:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        # Without the relaunch, the process that `kill` ends is the one that runs the conversation.
        self.env = {"GEMINI_API_KEY": "scripted", "GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        sandbox.put_on_path("gemini", install.program("gemini"))
        sandbox.put_on_path("node", requirements.program("node", "Gemini CLI needs Node.js 20 or later"))
        sandbox.seed(".gemini/trustedFolders.json", {str(sandbox.project): "TRUST_FOLDER"})
        self.settings_file = sandbox.seed(".gemini/settings.json", SETTINGS)

    @staticmethod
    def shell(command):
        return Call("^run_shell_command$", command=command)

    def start(self, *flags, resume=None):
        terminal = Terminal(self.sandbox, *self._command(flags, resume), env=self.env)
        if resume:
            # The input box takes prompts before the earlier ones are loaded.
            terminal.wait_until(lambda: re.search(r"(?m)^ > ", terminal.history), "the earlier prompts to show")
        return GeminiChat(self.model, terminal, self.settings_file.parent)

    def run_once(self, prompt, *flags, resume=None):
        return self.sandbox.run(*self._command(["--prompt", prompt, *flags], resume), env=self.env)

    def _command(self, flags, resume):
        # With no model named, Gemini first asks one model which other to use.
        command = ["gemini", "--model=gemini-2.5-flash", "--approval-mode=yolo", *flags]
        return [*command, "--resume", resume] if resume else command


class GeminiChat(TerminalChat):
    def __init__(self, model, terminal, folder):
        self._folder = folder
        self._conversation = None
        super().__init__(model, terminal)

    @property
    def conversation(self):
        """The footer shows the start of the id, and the saved conversation has the rest."""
        if shown := re.search(r"session\s+([0-9a-f]{8})$", self.terminal.screen):
            for file in self._folder.glob(f"tmp/*/chats/session-*-{shown[1]}.jsonl"):
                if saved := re.search(rf'"sessionId":"({shown[1]}[-0-9a-f]+)"', file.read_text(errors="replace")):
                    self._conversation = saved[1]
        return self._conversation

    def is_idle(self):
        return "Ready" in self.terminal.title

    def send(self, text):
        self.terminal.type(text)
        if re.fullmatch(r"/\w+", text):
            # Enter runs the menu's first entry, which is /clear until the menu has caught up with the typing.
            self.terminal.wait_for(rf"\* {text}\W+{text[1:]}\s")
        self.terminal.enter(text)

    def clear(self):
        self._change_conversation("/clear")
