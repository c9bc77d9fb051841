"""The Claude Code hook as a whole process, against `python -c pass`."""

import json
import statistics
from datetime import timedelta

from benchmarks.measure import MINDYOU, Result, against_bare_python, report, scratch_home, timed
from mindyou.engine.reminders import creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Runtime
from mindyou.store import reminders, state

HOOK = [MINDYOU, "hook", "claude-code"]
ORDINARY = "Refactor the parser so that errors carry a line number, and add tests for the empty case. "


def payload(event, **fields):
    return json.dumps({"session_id": "bench", "cwd": "/nonexistent", "hook_event_name": event, **fields}).encode()


def prompt(text):
    return payload("UserPromptSubmit", prompt=text)


def fill(count, home=None):
    runtime = Runtime(home)
    scope = runtime.scope()
    first = creating.add(scope, NewReminder("water the plants", Timing(every=86_400))).reminder
    with scope.db.transaction():
        copies = [
            first._replace(
                id=reminders.next_id(scope.db, scope.owner), scheduled_at=first.scheduled_at + timedelta(seconds=number)
            )
            for number in range(count - 1)
        ]
        reminders.insert(scope.db, copies)
    runtime.close()


def idle(count):
    tool = payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_response={"stdout": "README.md"})
    cases = {
        "prompt": prompt(ORDINARY),
        "Chinese prompt": prompt("把这个函数拆成两个，再补上单元测试"),
        "tool call": tool,
    }
    with scratch_home():
        fill(count)
        return [
            against_bare_python(
                f"Idle hook, {name}, {count:,} reminders",
                HOOK,
                lambda _, each=each: each,
                lambda out: not out.strip(),
                3.5,
            )
            for name, each in cases.items()
        ]


def captures():
    cases = {
        "Chinese": lambda run: prompt(f"明天下午3点提醒我给客户{run}回电话"),
        "Chinese working days": lambda run: prompt(f"每个工作日9点提醒我给客户{run}回电话"),
        "Chinese festival": lambda run: prompt(f"中秋节提醒我给客户{run}回电话"),
        "Chinese monthly": lambda run: prompt(f"每月15号提醒我给客户{run}回电话"),
        "English": lambda run: prompt(f"remind me in half an hour to check build number {run}"),
    }

    def with_no_calendar_kept(run):
        with Runtime() as runtime:
            state.erase(runtime.db, state.EVERYONE, "almanac")
        return cases["Chinese working days"](run + 100)

    def measured(name, stdin, at_most):
        return against_bare_python(name, HOOK, stdin, lambda out: "written_by" in out, at_most)

    with scratch_home():
        return [
            *(measured(f"Capture, {name}", stdin, 7) for name, stdin in cases.items()),
            measured("A store's first capture of working days", with_no_calendar_kept, None),
        ]


def long_prompt():
    def seconds(size):
        filler = ORDINARY + "Remind me how the cache works tomorrow. 记得加单元测试。\n"
        text = prompt(filler * (size // len(filler.encode())))
        return statistics.median(timed(HOOK, text)[0] for _ in range(5))

    with scratch_home():
        seconds(1_000)
        small, large = seconds(100_000), seconds(1_000_000)
    detail = f"{large * 1000:.0f} ms against {small * 1000:.0f} ms"
    return Result("Prompt of 1 MB full of cue words, against 100 KB", large / small, "x", 10, detail=detail)


if __name__ == "__main__":
    report([*idle(10), *idle(100_000), *captures(), long_prompt()])
