"""Telling what a line means that has a time in it, but is neither a command nor a request.

明天3点开会 is an errand. 不对，是后天 and "I'll do it tomorrow" give a reminder a new time.
明天有什么 asks for the list.
"""

import re

from mindyou.engine.runtime import Scope
from mindyou.language.detect import Request, split_time
from mindyou.language.phone import Command, asks_for_list, gives_new_time, names_no_errand, read_commands
from mindyou.language.times import find_times
from mindyou.store import reminders


def read(sent: Scope, text: str) -> Request | Command | None:
    """The errand to store or the command to obey, as of when it was `sent`. None if it is only talk."""
    if "\n" in text:
        return None
    now = sent.local(sent.now)
    found = find_times(text, now=now)
    start, end = (found[0].start, found[0].end) if len(found) == 1 else (0, 0)
    words = " ".join(f"{text[:start]} {text[end:]}".lower().replace("’", "'").split()).strip(" ?？.。!！")
    if end and asks_for_list(words):
        return Command("list")
    if text.endswith(("?", "？", "吗")):
        return None
    numbers: tuple[int, ...] = ()
    if (named := re.match(r"#?([0-9]{1,9}) ", words)) and reminders.by_id(sent.db, sent.owner, [int(named[1])]):
        numbers, words = (int(named[1]),), words[named.end() :]
    if end and gives_new_time(words):
        commands = read_commands(text[start:end], now)
        return commands[0]._replace(numbers=numbers) if commands and commands[0].when else None
    request = split_time(text, now=now, day_starts=sent.day_starts)
    if request.when is None or request.action == text or names_no_errand(words):
        return None
    # 今天天气不错 is talk.
    is_to_come = request.when.date > now.date() or (request.when.date == now.date() and request.when.time is not None)
    return request if is_to_come else None
