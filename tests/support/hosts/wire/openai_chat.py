"""OpenAI Chat Completions: Hermes, and any OpenAI-compatible client."""

import json

from tests.support.hosts.wire.values import Message, Tool, call_message, document, event_stream, text_of

PATH = r"/chat/completions$"


def tools(body):
    return [Tool(tool["function"]["name"]) for tool in body.get("tools") or []]


def messages(body):
    for message in body["messages"]:
        yield Message("system" if message["role"] == "developer" else message["role"], text_of(message.get("content")))
        for call in message.get("tool_calls") or []:
            yield call_message(call["function"]["name"], call["function"]["arguments"])


def respond(path, body, answer):
    message = {"role": "assistant", "content": None if answer.tool else answer.text}
    if answer.tool:
        function = {"name": answer.tool.name, "arguments": json.dumps(answer.arguments)}
        message["tool_calls"] = [{"index": 0, "id": f"call_{answer.id}", "type": "function", "function": function}]
    ending = {"index": 0, "finish_reason": "tool_calls" if answer.tool else "stop"}
    header = {"id": f"chatcmpl-{answer.id}", "created": 0, "model": body["model"]}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    if not body.get("stream"):
        choices = [ending | {"message": message}]
        return document(header | {"object": "chat.completion", "choices": choices, "usage": usage})
    header["object"] = "chat.completion.chunk"
    chunks = [
        header | {"choices": [{"index": 0, "finish_reason": None, "delta": message}]},
        header | {"choices": [ending | {"delta": {}}], "usage": usage},
    ]
    return event_stream(chunks, end="data: [DONE]\n\n")
