"""Anthropic Messages: Claude Code and DeepSeek Harness."""

import json
import re

from tests.support.hosts.wire.values import Message, Tool, call_message, document, event_stream, text_of

PATH = r"/messages$"


def tools(body):
    loaded = [tool["name"] for tool in body.get("tools") or []]
    # Claude Code only names the MCP tools that it has not loaded, each on a line of its own.
    named = [name for each in messages(body) for name in re.findall(r"(?m)^mcp__\w+$", each.text)] if loaded else []
    return [Tool(name) for name in dict.fromkeys(loaded + named)]


def messages(body):
    yield Message("system", text_of(body.get("system")))
    for message in body["messages"]:
        content = message["content"]
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "tool_use":
                yield call_message(block["name"], block["input"])
            elif block["type"] == "tool_result":
                yield Message("tool", text_of(block.get("content")))
            else:
                yield Message(message["role"], block.get("text", ""))


def respond(path, body, answer):
    if answer.tool:
        block = {"type": "tool_use", "id": f"toolu_{answer.id}", "name": answer.tool.name, "input": answer.arguments}
        opening = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}
    else:
        block = {"type": "text", "text": answer.text}
        opening = block | {"text": ""}
        delta = {"type": "text_delta", "text": answer.text}
    ending = {"stop_reason": "tool_use" if answer.tool else "end_turn"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "id": f"msg_{answer.id}", "role": "assistant", "model": body["model"], "usage": usage}
    if not body.get("stream"):
        return document(message | ending | {"content": [block]})
    return event_stream(
        [
            {"type": "message_start", "message": message | {"content": []}},
            {"type": "content_block_start", "index": 0, "content_block": opening},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": usage},
            {"type": "message_stop"},
        ]
    )
