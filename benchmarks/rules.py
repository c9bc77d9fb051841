"""What rules add to a hook, and to an event in a process that lives on."""

import json
import random
import re
import statistics
import string
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

from benchmarks.measure import MINDYOU, Result, against_bare_python, report, scratch_home, timed
from mindyou import Engine
from mindyou.model.event import Event
from mindyou.rules.facts import Facts
from mindyou.rules.folders import Folder
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index
from mindyou.rules.matching import match
from mindyou.rules.reading import load_rules

HOOK = [MINDYOU, "hook", "claude-code"]
SHAPES = (r"{0}_{1}", r"{0}Error: .* in {1}", r"cannot {0} \w+ {1}\d*", r"(?:{0}|{1}) exited with \d+", r"无法{2}")
# Asked of a small parent, since a child's figure starts from the size of the process that started it.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    " print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10))"
)
HIT = "cannot reticulate the splines7"


def write_rules(home: Path, count: int, trigger: str) -> list[str]:
    """Two in five are plain text, half of those Chinese. The first needs the pattern engine, and matches `HIT`."""
    chance = random.Random(count)
    patterns = [r"cannot reticulate \w+ splines\d*"]
    while len(patterns) < count:
        words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(5, 9))) for _ in range(2)]
        hanzi = "".join(chr(chance.randint(0x4E00, 0x6FFF)) for _ in range(3))
        patterns.append(SHAPES[len(patterns) % len(SHAPES)].format(*words, hanzi))
    folder = home / ".mindyou/rules"
    folder.mkdir(parents=True)
    field = "error_pattern" if trigger == "tool_error" else "output_pattern"
    for number, pattern in enumerate(patterns):
        front = f"trigger_event: {trigger}\ncondition:\n  {field}: '{pattern}'"
        (folder / f"rule_{number}.md").write_text(f"---\n{front}\n---\nAdvice {number}.\n", encoding="utf-8")
    return patterns


def output(size: int) -> str:
    """Source code from the standard library, with some Chinese."""
    sources = (Path(module.__file__).read_text("utf-8")[2000:] for module in (statistics, random, string))
    text = "\n正在处理第三批数据，请稍候。\n".join(source[:1500] if size < 10_000 else source for source in sources)
    return (text * (size // len(text) + 1)).encode()[:size].decode(errors="ignore")


def payload(home: Path, trigger: str, conversation: str, text: str) -> bytes:
    result = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": text}}
    if trigger == "tool_error":
        result = {"hook_event_name": "PostToolUseFailure", "error": text}
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    return json.dumps({"session_id": conversation, "cwd": str(home), **call, **result}).encode()


def hooks(trigger: str) -> list[Result]:
    """Every error differs, so that each is recorded. Every match is in a new conversation, so that each fires."""
    text = output(4096)
    with scratch_home() as home:
        write_rules(home, 1_000, trigger)
        return [
            against_bare_python(
                f"Hook, 1,000 `{trigger}` rules on 4 KB, no match",
                HOOK,
                lambda run: payload(home, trigger, "quiet", f"step {run}\n{text}"),
                lambda printed: printed == "" and not (home / ".mindyou/faults.log").exists(),
                at_most=4.5,
            ),
            against_bare_python(
                f"Hook, 1,000 `{trigger}` rules on 4 KB, one match",
                HOOK,
                lambda run: payload(home, trigger, f"c{run}", f"{text}\n{HIT}"),
                lambda printed: "Advice 0." in printed,
                at_most=6.5,
            ),
        ]


def large() -> list[Result]:
    text = f"{output(2**20)}\n{HIT}"
    with scratch_home() as home:
        write_rules(home, 10_000, "tool_error")
        rebuild, _ = timed(HOOK, payload(home, "tool_error", "first", text))
        speed = against_bare_python(
            "Hook, 10,000 rules on 1 MB, one match",
            HOOK,
            lambda run: payload(home, "tool_error", f"c{run}", text),
            lambda printed: "Advice 0." in printed,
            at_most=20,
            runs=11,
        )
        event = payload(home, "tool_error", "last", text)
        peak = subprocess.run([sys.executable, "-c", PEAK, *HOOK], input=event, capture_output=True, check=True)
    return [
        speed,
        Result("Its peak memory", float(peak.stdout), "MB", at_most=150),
        Result("The first hook after an edit, which reads all 10,000 again", rebuild, "s"),
    ]


def in_process() -> list[Result]:
    text = f"{output(4096)}\n{HIT}"
    with scratch_home() as home, Engine() as engine, Engine(owner="other") as served:
        patterns = [re.compile(each, re.IGNORECASE | re.DOTALL) for each in write_rules(home, 1_000, "post_tool")]
        rules = {rule.name: rule for rule in load_rules([Folder("personal", str(home / ".mindyou/rules"))]).rules}
        index, chat = Index(build_index(rules.values())), engine.conversation("c1")
        timed(["env", "MINDYOU_OWNER=other", MINDYOU, "rules", "add", str(home / ".mindyou/rules")])
        other = served.conversation("c1")
        assert all("Advice 0." in each.on_tool("bash", text).text for each in (chat, other))

        def loop() -> None:
            assert sum(bool(pattern.search(text)) for pattern in patterns) == 1

        def matcher() -> None:
            facts = Facts(Event("tool_success", text), datetime.now)
            assert len(match([rules[name] for name in index.candidates(facts)], facts).rules) == 1

        return [
            against_loop("In process, matching 1,000 rules", matcher, loop),
            against_loop("In process, a whole event with them in files", lambda: chat.on_tool("bash", text), loop),
            against_loop("In process, a whole event with them in the store", lambda: other.on_tool("bash", text), loop),
        ]


def against_loop(name: str, ours, loop) -> Result:
    pairs = [(seconds(ours), seconds(loop)) for _ in range(41)]
    mine, plain = (statistics.median(column) * 1000 for column in zip(*pairs, strict=True))
    ratio = statistics.median(mine / plain for mine, plain in pairs)
    return Result(name, ratio, "x", at_most=0.1, detail=f"{mine:.2f} ms against {plain:.1f} ms for a plain loop")


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    report([*hooks("post_tool"), *hooks("tool_error"), *large(), *in_process()])
