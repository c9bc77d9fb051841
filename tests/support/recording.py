"""What seeded random sequences of public calls give, for showing that a change to the inside changed nothing outside.

    python -m tests.support.recording REVISION [COUNT]

compares the working tree with a git revision, on SQLite and PostgreSQL, and prints where each sequence first differs.
Only the public interface is used, so any release can be recorded.
"""

import contextlib
import dataclasses
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from mindyou import Engine, MindyouError
from tests.support.chats import wake
from tests.support.clock import Clock

TIMINGS = (
    {},
    {"after": 600},
    {"after": 7200},
    {"every": 1800},
    {"daily": "08:00"},
    {"when": "tomorrow"},
    {"when": "every monday"},
    {"rrule": "FREQ=DAILY;COUNT=2;BYHOUR=12;BYMINUTE=0;BYSECOND=0"},
)
OPTIONS = ({}, {}, {"until_done": True}, {"important": True}, {"nag": 900}, {"expires_after": 1200})
ERRANDS = ("call the bank", "water the ferns", "renew the passport", "给李总打电话", "order printer ink")
SNOOZES = ("10 minutes", "3 hours", "tomorrow", "in 7 days")
PROMPTS = ("fix the footer", "done", "not yet", "remind me in 20 minutes to stretch", "todo: file the claim", "完成：1")
MINUTES = (1, 11, 30, 120, 300, 1440, 4000)
ACTIONS = ("done", "cancel", "reopen", "pause", "resume", "run")

_ROOT = Path(__file__).parents[2]
_MARKER = re.compile(r"mindyou-wake:[0-9a-f]+")


def record(seed, home, database_url=None, steps=40):
    """One line per call: the call, its answer, and every reminder and delivery afterwards."""
    choices, clock = random.Random(seed), Clock()
    with Engine(home, database_url, f"owner-{seed}", clock) as engine:
        lines = []
        for _ in range(steps):
            name, call = _next_call(choices, engine, clock)
            try:
                answer = call()
            except MindyouError as error:
                answer = error.code
            stored = [(each, engine.deliveries(each.id)) for each in engine.list(all=True)]
            lines.append(_MARKER.sub("MARKER", json.dumps([name, answer, stored], default=_plain, ensure_ascii=False)))
        return lines


def _next_call(choices, engine, clock):
    pick = choices.choice
    number, chat = choices.randint(1, max(1, len(engine.list(all=True)))), engine.conversation(pick("AB"))
    text, timing, options = pick(ERRANDS), pick(TIMINGS), pick(OPTIONS)
    home = pick(({}, {}, {"conversation": chat.id}))
    action, snooze, prompt, minutes = pick(ACTIONS), pick(SNOOZES), pick(PROMPTS), pick(MINUTES)
    reply, change = pick(("ok", ", ".join(ERRANDS))), pick((timing, options, {"text": text}))

    def woken():
        turn = wake(chat)
        return turn and [turn, chat.on_prompt(turn), chat.on_output(reply)]

    calls = [
        (3, f"add {text} {timing | options | home}", lambda: engine.add(text, **timing, **options, **home)),
        (1, f"edit {number} {change}", lambda: engine.edit(number, **change)),
        (3, f"{action} {number}", lambda: getattr(engine, action)(number)),
        (1, f"snooze {number} {snooze}", lambda: engine.snooze(number, snooze)),
        (4, f"wait {minutes}", lambda: clock.advance(minutes=minutes)),
        (4, f"{chat.id} types {prompt}", lambda: [chat.on_prompt(prompt), chat.on_output(reply)]),
        (2, f"{chat.id} is woken", woken),
        (1, f"{chat.id} starts", chat.on_start),
        (1, f"{chat.id} ends", chat.on_end),
    ]
    return choices.choices(calls, [weight for weight, *_ in calls])[0][1:]


def _plain(value):
    if not dataclasses.is_dataclass(value):
        return str(value)
    # A delivery's id is the store's own, and the two stores number differently.
    return {name: each for name, each in vars(value).items() if name != "id" or not hasattr(value, "reminder_id")}


def _recorded_by(source, count, database_url):
    script = (
        "import json, sys; from tests.support.recording import record;"
        "print(json.dumps([record(seed, None, sys.argv[2] or None) for seed in range(int(sys.argv[1]))]))"
    )
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "TZ": "Asia/Shanghai", "PYTHONPATH": os.pathsep.join([str(source), str(_ROOT)])}
        command = [sys.executable, "-c", script, str(count), database_url or ""]
        return json.loads(subprocess.check_output(command, env=environment, cwd=home))


def main(revision, count=60):
    from tests.support import postgres

    differing = 0
    with tempfile.TemporaryDirectory() as folder, postgres.Cluster() as cluster:
        archive = subprocess.check_output(["git", "archive", revision, "src"], cwd=_ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for name, store in (("SQLite", contextlib.nullcontext), ("PostgreSQL", cluster.database)):
            with store() as old_url, store() as new_url:
                before = _recorded_by(Path(folder, "src"), count, old_url)
                after = _recorded_by(_ROOT / "src", count, new_url)
            for seed, pairs in enumerate(map(zip, before, after)):
                for step, (old, new) in enumerate(pairs):
                    if old != new:
                        at = max(0, next(n for n, (a, b) in enumerate(zip_longest(old, new)) if a != b) - 150)
                        print(f"{name}, seed {seed}, step {step}: {json.loads(old)[0]}")
                        print(f"  - {old[at : at + 300]}\n  + {new[at : at + 300]}")
                        differing += 1
                        break
    print(f"{differing} of {2 * int(count)} sequences differ")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
