"""A chat with any OpenAI-compatible endpoint, with mindyou's capture, rules, tools and idle wake.

    export OPENAI_BASE_URL=http://localhost:11434/v1 OPENAI_MODEL=qwen3    # and OPENAI_API_KEY, if it needs one
    python examples/chat_loop.py

Say "remind me in 1 minute to stretch" and wait, or ask it to read a file that is not there. Ctrl-D leaves.
"""

import asyncio
import json
import os
import sys
import threading
import uuid
from pathlib import Path

import httpx

from mindyou import Engine

READ_FILE = {
    "name": "read_file",
    "description": "Read a text file in the working folder.",
    "parameters": {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
}


def read_file(path):
    file = Path(path).resolve()
    if not file.is_relative_to(Path.cwd().resolve()):
        raise PermissionError(f"{path} is outside the working folder")
    return file.read_text(errors="replace")[:20_000]


class Agent:
    def __init__(self, chat, client):
        self.chat = chat
        self.client = client
        self.messages = [*chat.on_start().messages]

    async def take_turn(self, prompt):
        self.messages += [{"role": "user", "content": prompt}, *self.chat.on_prompt(prompt).messages]
        while True:
            reply = await self.ask_model()
            self.messages.append(reply)
            if reply.get("content"):
                print(reply["content"], flush=True)
            if reply.get("tool_calls"):
                self.run_tools(reply["tool_calls"])
            elif advice := self.chat.on_output(reply.get("content") or "").messages:
                self.messages += advice
            else:
                return

    async def ask_model(self):
        tools = [{"type": "function", "function": tool} for tool in (READ_FILE, *self.chat.tools)]
        body = {"model": os.environ["OPENAI_MODEL"], "messages": self.messages, "tools": tools}
        response = await self.client.post("chat/completions", json=body)
        return response.raise_for_status().json()["choices"][0]["message"]

    def run_tools(self, calls):
        # Nothing may stand between a reply's tool calls and their results, so the advice comes after them all.
        advice = []
        for call in calls:
            output = self.run_tool(call["function"]["name"], call["function"]["arguments"], advice)
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": output})
        self.messages += advice

    def run_tool(self, name, encoded, advice):
        arguments, failed = {}, False
        try:
            arguments = dict(json.loads(encoded or "{}"))
            before = self.chat.on_before_tool(name, arguments)
            if before.hold:
                return before.text
            advice += before.messages
            output = read_file(**arguments) if name == "read_file" else self.chat.call_tool(name, arguments)
        except (OSError, TypeError, ValueError) as error:
            output, failed = f"{type(error).__name__}: {error}", True
        advice += self.chat.on_tool(name, output, arguments, failed).messages
        return output


def typed_lines():
    """A queue of what the user types, and then None."""
    lines, loop = asyncio.Queue(), asyncio.get_running_loop()

    def read():
        for line in filter(str.strip, sys.stdin):
            loop.call_soon_threadsafe(lines.put_nowait, line.strip())
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


async def converse(agent):
    lines = typed_lines()
    while True:
        typing, waking = asyncio.create_task(lines.get()), asyncio.create_task(agent.chat.next_due())
        done, pending = await asyncio.wait([typing, waking], return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        for prompt in [task.result() for task in (waking, typing) if task in done]:
            if prompt is None:
                return
            try:
                await agent.take_turn(prompt)
            except httpx.HTTPError as error:
                print(f"The model did not answer: {error}", file=sys.stderr)
                # Until it hears that the turn is over, mindyou wakes nothing.
                agent.chat.on_output("")


async def main():
    key = os.environ.get("OPENAI_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    async with httpx.AsyncClient(base_url=os.environ["OPENAI_BASE_URL"], headers=headers, timeout=300) as client:
        with Engine() as engine:
            chat = engine.conversation(f"example-{uuid.uuid4()}")
            try:
                await converse(Agent(chat, client))
            finally:
                chat.on_end()


if __name__ == "__main__":
    if not {"OPENAI_BASE_URL", "OPENAI_MODEL"} <= set(os.environ):
        sys.exit(__doc__)
    asyncio.run(main())
