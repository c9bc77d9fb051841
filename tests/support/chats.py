"""Driving a conversation through the Python interface, and reading what it injects."""

import asyncio
import json

from mindyou.engine.conversations import events, injection


def records(given):
    """The JSON lines of an injection or a wake."""
    text = getattr(given, "text", given)
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def ids(given):
    return [record["id"] for record in records(given) if "id" in record]


def sentence(given):
    return next(record["say"] for record in records(given) if "say" in record)


def turn(chat, prompt, reply="ok"):
    given = chat.on_prompt(prompt)
    chat.on_output(reply)
    return given


def wake(chat):
    """What `next_due` has at this moment, or None where it would wait."""

    async def first_look():
        waiting = asyncio.ensure_future(chat.next_due())
        await asyncio.sleep(0)
        return waiting.result() if waiting.done() else None

    return asyncio.run(first_look())


def handled(scope, conversation, event, host):
    """Run an event as a hook does: take its answer, and acknowledge it."""
    answer = events.handle(scope, conversation, event, host)
    injection.acknowledge(scope, answer.token)
    return answer.injection
