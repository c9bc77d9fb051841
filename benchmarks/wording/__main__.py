"""Print what a model is shown in each situation, or the right answers, for judging mindyou's wording.

    python -m benchmarks.wording first|fresh [--right]

Each situation is played through the real engine under a set clock. Give a model that knows nothing of mindyou the tool
definitions and a situation, ask what it does next, and judge that against the right answer.
"""

import argparse
import asyncio
import json
import os
import tomllib
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.measure import scratch_home
from mindyou import Engine
from mindyou.engine.reminders import creating, firing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.runtime import Runtime
from mindyou.model.trigger import Outcome, Trigger

LANGUAGES = {"en": "C.UTF-8", "zh": "zh_CN.UTF-8"}


class Play:
    """One situation. Each method is a step, and returns what the model would be shown by it."""

    def __init__(self, home):
        self.now = datetime.fromisoformat("2027-01-04T10:00+08:00")
        self.home = home
        self.engine = Engine(home, clock=lambda: self.now)
        self.chat = self.engine.conversation("first", folder="/projects/shop")
        self.chat.on_start()

    def user(self, text):
        return f"USER: {text}\n{self.chat.on_prompt(text).text}"

    def reply(self, text):
        return f"YOU: {text}\n{self.chat.on_output(text).text}"

    def follow_up(self, text, when):
        self.chat.call_tool("schedule_create", {"title": text, "prompt": text, "when": when})

    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)

    def wake(self):
        text = asyncio.run(asyncio.wait_for(self.chat.next_due(), 5))
        self.chat.on_prompt(text)
        return f"A NEW TURN STARTS WITH:\n{text}"

    def shell(self, command):
        given = self.chat.on_before_tool("bash", {"command": command})
        result = "RESULT (error)" if given.hold else "IT RAN, AND THIS CAME WITH IT"
        return f"YOU CALLED Bash: {command}\n{result}: {given.text}"

    def seen(self, text):
        return f"YOU THEN SEE: {text}"

    def switch(self):
        self.chat.on_end()
        self.chat = self.engine.conversation("second", folder="/projects/shop")

    def compact(self):
        return f"YOUR CONTEXT WAS COMPACTED, AND THIS WAS ADDED:\n{self.chat.on_start(compacted=True).text}"

    def signal(self, text, name, detail):
        self.engine.add(text, on=f"signal:{name}")
        self.engine.signal(name, detail)

    def watch(self, text, command, ended, exit_code, output):
        with Runtime(self.home, clock=lambda: self.now) as runtime:
            new = NewReminder(text, conversation=self.chat.id, bound=True, author="agent", on=Trigger("watch", command))
            outcome = Outcome("trigger", output, ended, exit_code if ended == "exited" else None, 95)
            firing.fire_triggers(runtime.scope(), [creating.add(runtime.scope(), new).reminder.id], outcome, False)


def shown(situation, language, home):
    """Play the steps. What those after "show" give is all that the model sees."""
    play, steps = Play(home), situation[language]
    with play.engine:
        texts = [getattr(play, name)(*arguments) if name != "show" else None for name, *arguments in steps]
    return "\n".join(text.strip() for text in texts[steps.index(["show"]) :] if text)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wording", description=__doc__)
    parser.add_argument("part", choices=["first", "fresh"])
    parser.add_argument("--right", action="store_true", help="print the right answers instead")
    options = parser.parse_args()
    situations = tomllib.loads(Path(__file__).with_name(f"{options.part}.toml").read_text("utf-8"))["situation"]
    with scratch_home() as home:
        for language, locale in LANGUAGES.items():
            os.environ["LANG"] = locale
            with Engine(home / language) as engine:
                if not options.right:
                    print(f"## tools {language}\n{json.dumps(engine.conversation('a').tools, ensure_ascii=False)}\n")
            for number, situation in enumerate(situations, 1):
                name = f"{language}{number}"
                print(
                    f"## {name}\n{situation['right'] if options.right else shown(situation, language, home / name)}\n"
                )


if __name__ == "__main__":
    main()
