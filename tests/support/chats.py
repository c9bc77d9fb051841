"""Driving a conversation through the Python interface, and reading what it injects."""

import asyncio
import json


def records(injection):
    """The JSON lines of an injection or a wake."""
    text = getattr(injection, "text", injection)
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def ids(injection):
    return [record["id"] for record in records(injection) if "id" in record]


def sentence(injection):
    return next(record["say"] for record in records(injection) if "say" in record)


def turn(chat, prompt, reply="ok"):
    injection = chat.on_prompt(prompt)
    chat.on_output(reply)
    return injection


def wake(chat):
    """What `next_due` has at this moment, or None where it would wait."""

    async def first_look():
        waiting = asyncio.ensure_future(chat.next_due())
        await asyncio.sleep(0)
        return waiting.result() if waiting.done() else None

    return asyncio.run(first_look())
