"""A chat service with reminders, for two users of one `mindyou serve`.

    python examples/chat_service.py http://127.0.0.1:7463 $(mindyou token create first) $(mindyou token create second)

Each turn is reported as events, the model's tool calls go over MCP, and what falls due comes back on the stream.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class Chat:
    """One user's conversation. The token decides whose reminders it can see."""

    def __init__(self, user: str, url: str, token: str) -> None:
        self.user = user
        self.url = url
        self.conversation = "chat-1"
        headers = {"Authorization": f"Bearer {token}", "Mindyou-Conversation": self.conversation}
        self.http = httpx2.AsyncClient(base_url=f"{url}/api/v1", headers=headers, timeout=60)

    async def turn(self, prompt: str) -> None:
        injection = await self.report("prompt", prompt)
        reply = await self.model([*injection["messages"], {"role": "user", "content": prompt}])
        await self.report("output", reply)
        print(f"{self.user} < {reply}")

    async def model(self, messages: list[dict[str, str]]) -> str:
        """Stands in for a model that is given the tools of `list_tools` and decides to call one."""
        task = messages[-1]["content"]
        async with Client(streamable_http_client(f"{self.url}/mcp", http_client=self.http)) as tools:
            result = await tools.call_tool("schedule_create", {"title": task, "prompt": task, "after_seconds": 2})
        return f"Set for {json.loads(result.content[0].text)['localTime']}."

    async def report(self, kind: str, text: str) -> dict:
        response = await self.http.post("/events", json={"conversation": self.conversation, "kind": kind, "text": text})
        return response.raise_for_status().json()

    async def pass_on_one(self) -> None:
        """A real service keeps reading, and connects again whenever the stream ends."""
        async with self.http.stream("GET", "/deliveries/stream") as stream:
            async for line in stream.raise_for_status().aiter_lines():
                if line.startswith("data:"):
                    delivery = json.loads(line.removeprefix("data:"))
                    print(f"{self.user} < Reminder: {delivery['text']}")
                    # Only once the user has it: until then, a crash here loses nothing.
                    (await self.http.post(f"/deliveries/{delivery['id']}/ack")).raise_for_status()
                    return


async def converse(chat: Chat, prompt: str) -> None:
    async with chat.http:
        await chat.turn(prompt)
        await chat.pass_on_one()


async def main(url: str, first_token: str, second_token: str) -> None:
    await asyncio.gather(
        converse(Chat("first", url, first_token), "check the oven"),
        converse(Chat("second", url, second_token), "看一下构建结果"),
    )


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
