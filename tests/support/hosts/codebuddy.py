"""CodeBuddy: the headless program in its SDK's wheel, over stream-json and in one-shot runs."""

from tests.support.hosts import install
from tests.support.hosts.chat import Chat
from tests.support.hosts.process import Process
from tests.support.hosts.script import Call

SWITCHES = dict.fromkeys(
    ("DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING", "DISABLE_GALILEO", "DISABLE_TELEMETRY"), "1"
)


class CodeBuddy:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.env = SWITCHES | {"CODEBUDDY_BASE_URL": f"{model.url}/v1", "CODEBUDDY_API_KEY": "scripted"}
        sandbox.put_on_path("codebuddy", install.program("codebuddy"))
        self.settings_file = sandbox.seed(".codebuddy/settings.json", {})

    @staticmethod
    def shell(command):
        return Call("^Bash$", command=command)

    def start(self, resume=None):
        streams = ["--verbose", "--input-format=stream-json", "--output-format=stream-json"]
        return CodeBuddyChat(self.model, Process(self.sandbox, *self._command(streams, resume), env=self.env))

    def run_once(self, prompt, resume=None):
        return self.sandbox.run(*self._command(["--print", prompt], resume), env=self.env)

    def _command(self, flags, resume):
        command = ["codebuddy", *flags, "--model=scripted", "--allowedTools", "Bash", "Read"]
        return [*command, "--resume", resume] if resume else command


class CodeBuddyChat(Chat):
    def __init__(self, model, process):
        super().__init__(model, process)
        self.process = process
        self._prompts = 0

    @property
    def conversation(self):
        """Known from the first turn on."""
        return [event["session_id"] for event in self.process.events if event.get("subtype") == "init"][-1]

    def send(self, text):
        self._prompts += 1
        self.process.write({"type": "user", "message": {"role": "user", "content": text}})

    def quit(self):
        self.process.close()

    def is_idle(self):
        return sum(event["type"] == "result" for event in self.process.events) >= self._prompts
