"""What mindyou adds to a quick tool call in each real host, and what the process that a host keeps for it costs.

It needs the hosts that `make test-hosts` installs. Some of them only: python -m benchmarks.hosts claude-code codex
"""

import contextlib
import itertools
import json
import os
import statistics
import subprocess
import sys
import time

import psutil

from benchmarks.hook import fill
from benchmarks.measure import MINDYOU, Result, report, scratch_home
from benchmarks.rules import write_rules
from tests.support import postgres
from tests.support.hosts.drivers import DRIVERS, installed_host
from tests.support.hosts.model import ScriptedModel
from tests.support.hosts.sandbox import Sandbox
from tests.support.hosts.script import Call
from tests.support.rules import write_rule

CALLS = 40
ROUNDS = 4
# Each host's quickest tool, and its argument for a file. Codex reads files only through its shell.
READERS = {
    "claude-code": ("^Read$", "file_path"),
    "codebuddy": ("^Read$", "file_path"),
    "dsh": ("^read$", "file_path"),
    "gemini": ("^read_file$", "file_path"),
    "hermes": ("^read_file$", "path"),
    "opencode": ("^read$", "filePath"),
}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


class Side:
    """One open conversation of a host, in a sandbox of its own."""

    def __init__(self, stack, name, prepare=None, visible=()):
        self.name, self.gaps = name, []
        self.sandbox = stack.enter_context(Sandbox(visible))
        self.model = stack.enter_context(ScriptedModel(self.sandbox.listen(), turns_offer_tools=True))
        if prepare:
            prepare(self.sandbox)
        self.host = (
            installed_host(name, self.sandbox, self.model) if prepare else DRIVERS[name](self.sandbox, self.model)
        )
        self.chat = self.host.start()
        self._numbers = itertools.count()

    def run(self, calls):
        """Have the model read this many files in one turn, and return the seconds from each request to the next."""
        first = self.chat.say(f"Read on from {next(self._numbers)}", *(self._read() for _ in range(calls)), "Done.")
        requests = self.model.requests[first.number - 1 :]
        assert len(requests) == calls + 1 and "glaze" in requests[-1].tool_result, self.model.transcript()
        return [later.arrived_at - earlier.arrived_at for earlier, later in itertools.pairwise(requests)]

    def _read(self):
        # A new file each time, since hosts stop a model that repeats a call.
        file = self.sandbox.project / f"note-{next(self._numbers)}.txt"
        file.write_text(f"glaze {file.name}\n")
        if self.name not in READERS:
            return self.host.shell(f"cat {file.name}")
        pattern, argument = READERS[self.name]
        return Call(pattern, **{argument: str(file)})


def side_by_side(name, case, prepare, at_most=None, visible=()):
    """The ratio of the medians, over turns that alternate between a host with mindyou and one without."""
    with contextlib.ExitStack() as stack:
        sides = Side(stack, name, prepare, visible), Side(stack, name)
        for side in sides:
            side.run(3)
        for _ in range(ROUNDS):
            for side in sides:
                side.gaps += side.run(CALLS // ROUNDS)
        # Prove that mindyou was listening all along.
        write_rule(sides[0].sandbox.project / ".mindyou/rules", "proof", "pre_tool", argument_pattern="note-")
        sides[0].run(1)
        assert "Advice of proof." in sides[0].model.latest.text
    ours, bare = (statistics.median(side.gaps) * 1000 for side in sides)
    return Result(
        f"Tool call in {name}, {case}", ours / bare, "x", at_most, detail=f"{ours:.0f} ms against {bare:.0f} ms"
    )


def with_reminders(sandbox):
    fill(100_000, sandbox.home / ".mindyou")


def with_rules(sandbox):
    write_rules(sandbox.home, 1_000, "post_tool")


def on_postgresql():
    with postgres.Cluster() as cluster, cluster.database() as url:
        # Inside a sandbox, root has no rights over the server's own account, so share the folder by group.
        os.chown(cluster.folder, -1, os.getgid())
        cluster.folder.chmod(0o750)
        return side_by_side(
            "claude-code",
            "PostgreSQL",
            lambda sandbox: sandbox.env.update(MINDYOU_DATABASE_URL=url),
            1.7,
            [cluster.folder],
        )


def kept_process(title, arguments, first_line):
    """The time until its first answer, and its memory once it has settled."""
    samples = []
    for _ in range(5):
        started = time.perf_counter()
        with subprocess.Popen([MINDYOU, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdin.write(json.dumps(first_line).encode() + b"\n")
            process.stdin.flush()
            assert process.stdout.readline()
            seconds = time.perf_counter() - started
            time.sleep(1)
            samples.append((seconds, psutil.Process(process.pid).memory_info().rss))
    seconds, memory = map(statistics.median, zip(*samples, strict=True))
    return [Result(f"{title}, start-up", seconds * 1000, "ms"), Result(f"{title}, memory", memory / 2**20, "MB")]


def measure(names):
    for name in names:
        yield side_by_side(name, "100,000 reminders", with_reminders, 1.4 if name == "claude-code" else None)
        if name == "claude-code":
            yield side_by_side(name, "1,000 rule files", with_rules, 1.7)
            yield on_postgresql()
    initialize = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
    yield from kept_process("MCP server", ["mcp", "--host", "claude-code"], initialize)
    yield from kept_process("A plugin's child", ["hook", "dsh", "--lasting"], {"conversations": ["bench"]})


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(DRIVERS):
        sys.exit(f"there is no host {min(unknown)!r}; choose from {', '.join(DRIVERS)}")
    path = os.environ.get("PATH", os.defpath)
    with scratch_home():
        # The drivers look for node, tmux and PostgreSQL. No host is given this PATH.
        os.environ["PATH"] = path
        report(list(measure(sys.argv[1:] or DRIVERS)))
