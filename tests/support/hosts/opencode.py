"""OpenCode: its server, which every one of its front ends talks to, the terminal interface, and one-shot runs."""

import json
import re

from tests.support import requirements
from tests.support.hosts import install
from tests.support.hosts.chat import Chat
from tests.support.hosts.process import Process
from tests.support.hosts.script import Call
from tests.support.hosts.terminal import Terminal

SWITCHES = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")


class OpenCode:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.env = {f"OPENCODE_DISABLE_{name}": "1" for name in SWITCHES}
        sandbox.put_on_path("opencode", install.program("opencode"))
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model.url}/v1", "apiKey": "scripted"},
            "models": {"scripted": {}},
        }
        config = {"model": "scripted/scripted", "provider": {"scripted": provider}, "share": "disabled"}
        sandbox.seed(".config/opencode/opencode.json", config)
        # With these, OpenCode does not try to fetch its plugin library before it loads a plugin.
        sandbox.seed(".config/opencode/node_modules/.keep", "")
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        sandbox.seed(".config/opencode/package-lock.json", lock)

    @staticmethod
    def shell(command):
        return Call("^bash$", command=command, description="Run a command")

    def start(self, resume=None):
        server = Process(self.sandbox, "opencode", "serve", "--hostname=127.0.0.1", "--port=0", env=self.env)
        url = server.wait_until(lambda: re.search(r"http://127\S+(?=\s)", server.output), "OpenCode to listen")[0]
        return OpenCodeChat(self.model, self.sandbox, server, url, resume)

    def start_terminal(self):
        terminal = Terminal(self.sandbox, "opencode", env=self.env)
        terminal.wait_for("Ask anything")
        return terminal

    def run_once(self, prompt, resume=None):
        return self.sandbox.run("opencode", "run", *(["--session", resume] if resume else []), prompt, env=self.env)


class OpenCodeChat(Chat):
    def __init__(self, model, sandbox, server, url, resume):
        super().__init__(model, server)
        self._sandbox, self._url = sandbox, url
        self._curl = requirements.program("curl", "install it with your package manager")
        self._events = Process(sandbox, self._curl, "--silent", "--no-buffer", f"{url}/event")
        self._events.wait_until(lambda: "server.connected" in self._events.output, "OpenCode's events to start")
        self.conversation = resume or json.loads(self._post("session", {}))["id"]
        self.agent = "build"

    def send(self, text):
        body = {"agent": self.agent, "parts": [{"type": "text", "text": text}]}
        self._post(f"session/{self.conversation}/prompt_async", body)

    def quit(self):
        self._post("instance/dispose", {})
        self.kill()

    def is_idle(self):
        lines = [line for line in self._events.output.split("\n")[:-1] if '"session.status"' in line]
        changes = [json.loads(line.removeprefix("data: "))["properties"] for line in lines]
        states = [change["status"]["type"] for change in changes if change["sessionID"] == self.conversation]
        return not states or states[-1] == "idle"

    def _post(self, path, body):
        options = ["--silent", "--fail", "--header", "Content-Type: application/json", "--data-binary", "@-"]
        return self._sandbox.run(self._curl, *options, f"{self._url}/{path}", input=json.dumps(body)).stdout
