"""DeepSeek Harness: the runtime that its Python SDK starts, over the SDK's JSON-RPC."""

import uuid

from tests.support.hosts import install
from tests.support.hosts.chat import Chat
from tests.support.hosts.process import Process
from tests.support.hosts.script import Call

NO_TELEMETRY = [{"id": "session-telemetry-otel", "disabled": True}, {"id": "session-log-deepseek", "disabled": True}]
# Does what the browser's page would.
WEB_USER = """export const inject = ['sessionController']
export function apply(ctx, { text }) {
  ctx.effect(() => ctx.get('appReady').onReady(async () => {
    const { sessionId } = await ctx.sessionController.create({ cwd: process.cwd() })
    const prompt = { sessionId, requestId: 'first', mode: 'queue', content: [{ type: 'text', text }] }
    await ctx.sessionController.prompt(prompt, new AbortController().signal)
  }))
}"""


class Dsh:
    def __init__(self, sandbox, model):
        self.sandbox = sandbox
        self.model = model
        self.home = sandbox.home / ".dsh"
        self.env = {
            "DEEPSEEK_API_KEY": "scripted",
            "DEEPSEEK_BASE_URL": model.url,
            "DSH_HOME": str(self.home),
            "DSH_PERMISSION_MODE": "danger-full-access",
            "DSH_TELEMETRY_DISABLED": "1",
            "DSH_TELEMETRY_MODE": "DISABLED",
        }
        sandbox.put_on_path("dsh", install.program("dsh"))
        # Passed as a flag, which leaves the patch files in dsh's home to `mindyou install`.
        self._patch = sandbox.seed(".dsh/no-telemetry.yml", NO_TELEMETRY)

    @staticmethod
    def shell(command):
        return Call("^bash$", command=command, description="Run a command")

    def start(self, *flags, resume=None):
        process = Process(self.sandbox, "dsh", "--profile", "sdk", "--patch", self._patch, *flags, env=self.env)
        process.call(
            "initialize", cwd=str(self.sandbox.project), provider="deepseek-official", model="deepseek-v4-flash"
        )
        if resume:
            process.call("session/resume", sessionId=resume)
        return DshChat(self.model, process, resume or f"session-{uuid.uuid4().hex}")

    def start_web(self, prompt):
        """The web profile, which has dsh's own Schedule, with one conversation that opens with the prompt."""
        user = {"id": "user", "name": str(self.sandbox.seed(".dsh/user.mjs", WEB_USER)), "config": {"text": prompt}}
        patches = ["--patch", self._patch, "--patch", self.sandbox.seed(".dsh/user.yml", [{"insert": [user]}])]
        return Process(self.sandbox, "dsh", "--profile", "web", *patches, env=self.env)

    def run_headless(self, prompt):
        return self.sandbox.run("dsh", "--profile", "headless", "--patch", self._patch, prompt, env=self.env)

    def run_once(self, prompt, *flags, resume=None):
        """One turn, as the SDK's `run` makes it."""
        chat = self.start(*flags, resume=resume)
        chat.say(prompt)
        chat.quit()


class DshChat(Chat):
    def __init__(self, model, process, conversation):
        super().__init__(model, process)
        self.process = process
        self.conversation = conversation

    def send(self, text):
        blocks = [{"type": "text", "text": text}]
        self.process.call("session/prompt", sessionId=self.conversation, contentBlocks=blocks)

    def quit(self):
        self.process.call("shutdown")
        self.process.close()

    def is_idle(self):
        changes = [event["params"] for event in self.process.events if event.get("method") == "session.status"]
        states = [change["status"] for change in changes if change["sessionId"] == self.conversation]
        return not states or states[-1] == "idle"
