"""An event that matches none of 1,000 waiting triggers, against the same event with none waiting."""

import statistics
import time

from benchmarks.hook import HOOK, ORDINARY, payload, prompt
from benchmarks.measure import Result, report, scratch_home, timed
from mindyou import Engine
from mindyou.rules import shell

COUNT = 1_000
KINDS = ("path:src/module_{0}.py", "command:task{0}", "topic:subject{0}", "project:service{0}", "signal:job-{0}")
COMMAND = {"command": "cd api && git status --short | grep -v module_x.py"}


def compared(name, homes, run, pairs):
    """The median ratio of alternating pairs. `run` takes a home, and returns the seconds that one event took."""
    seconds = [[run(home) for home in homes] for _ in range(pairs + 2)][2:]
    full, empty = (statistics.median(column) * 1000 for column in zip(*seconds, strict=True))
    ratio = statistics.median(full / empty for full, empty in seconds)
    return Result(name, ratio, "x", 1.2, detail=f"{full:.2f} ms against {empty:.2f} ms")


def through_hook(stdin):
    def run(home):
        seconds, output = timed(["/usr/bin/env", f"MINDYOU_HOME={home}", *HOOK], stdin)
        assert "because" not in output, output
        return seconds

    return run


def in_process(call):
    def run(chat):
        start = time.perf_counter()
        given = call(chat)
        seconds = time.perf_counter() - start
        assert "because" not in given.text, given.text
        return seconds

    return run


def long_command():
    """The worst of several odd commands, at 1 MB against 100 KB."""

    def seconds(piece, size):
        start = time.process_time()
        assert shell.runs("git commit; " + piece * (size // len(piece)), "commit")
        return time.process_time() - start

    pieces = ("a ", "'", "$(", "`", "<<A\n", "sh -c ", ";a", "eval ")
    small, large = (max(seconds(piece, size) for piece in pieces) for size in (100_000, 1_000_000))
    detail = f"{large * 1000:.0f} ms against {small * 1000:.0f} ms"
    return Result("Reading a command of 1 MB, against 100 KB", large / small, "x", 15, detail=detail)


def measure():
    with scratch_home() as home, Engine(home / "full") as full, Engine(home / "empty") as empty:
        for number in range(COUNT):
            full.add("see to it", on=KINDS[number % len(KINDS)].format(number))
        homes = (home / "full", home / "empty")
        chats = [engine.conversation("bench", folder="/nonexistent") for engine in (full, empty)]
        tool = payload("PreToolUse", tool_name="Bash", tool_input=COMMAND)
        results = [
            compared("Hook, tool call", homes, through_hook(tool), 41),
            compared("Hook, prompt", homes, through_hook(prompt(ORDINARY)), 41),
            compared(
                "In process, tool call", chats, in_process(lambda chat: chat.on_before_tool("bash", COMMAND)), 500
            ),
            compared("In process, prompt", chats, in_process(lambda chat: chat.on_prompt(ORDINARY)), 500),
        ]
        assert chats[0].on_before_tool("bash", {"command": "make task1"}).hold, "the triggers were not waiting"
    return results


if __name__ == "__main__":
    report([*measure(), long_command()])
