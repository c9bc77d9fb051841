"""A long-running program in a sandbox, spoken to in lines of JSON."""

import json
import tempfile
import uuid
from pathlib import Path

from tests.support.hosts.waiting import wait_until


class Process:
    def __init__(self, sandbox, program, *arguments, env=None):
        self._sandbox = sandbox
        self._folder = Path(tempfile.mkdtemp(prefix=f"{Path(program).name}-", dir=sandbox.logs))
        # The id that the sandbox knows the program by differs from the one seen outside.
        note_id = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', self._folder / "pid"]
        with open(self._folder / "stdout", "w") as stdout, open(self._folder / "stderr", "w") as stderr:
            self._process = sandbox.start(*note_id, program, *arguments, env=env, stdout=stdout, stderr=stderr)

    @property
    def output(self):
        return (self._folder / "stdout").read_text(errors="replace")

    @property
    def events(self):
        """Every whole line of JSON that the program has printed."""
        return [json.loads(line) for line in self.output.split("\n")[:-1] if line.startswith("{")]

    def write(self, message):
        self._process.stdin.write(json.dumps(message) + "\n")
        self._process.stdin.flush()

    def call(self, method, **params):
        """Make a JSON-RPC request and return its result."""
        identity = uuid.uuid4().hex
        self.write({"jsonrpc": "2.0", "id": identity, "method": method, "params": params})
        (reply,) = self.wait_until(lambda: [e for e in self.events if e.get("id") == identity], f"a reply to {method}")
        if "error" in reply:
            raise AssertionError(f"{method} failed: {reply['error']}\n{self._evidence()}")
        return reply["result"]

    def wait_until(self, condition, what):
        """Like `waiting.wait_until`, but fails at once if the program exits first."""
        __tracebackhide__ = True

        def met():
            status = self._process.poll()
            value = condition()
            if not value and status is not None:
                raise AssertionError(f"Exit status {status} while waiting for {what}.\n{self._evidence()}")
            return value

        return wait_until(met, what, self._evidence)

    def close(self):
        """End the program's input and return its exit status."""
        self._process.stdin.close()
        self._process.stdin = None
        return self._wait_for_exit()

    def kill(self):
        """SIGKILL the program alone, as a crash would: its children live on."""
        file = self._folder / "pid"
        pid = self.wait_until(lambda: file.exists() and file.read_text().strip(), "the program to start")
        self._sandbox.kill(pid)
        self._wait_for_exit()

    def _wait_for_exit(self):
        wait_until(lambda: self._process.poll() is not None, "the program to exit", self._evidence)
        return self._process.returncode

    def _evidence(self):
        errors = (self._folder / "stderr").read_text(errors="replace")
        return f"stdout:\n{self.output[-3000:]}\nstderr:\n{errors[-3000:]}"
