"""OpenAI Responses, streamed: Codex."""

import json

from tests.support.hosts.wire.values import Message, Tool, call_message, event_stream, text_of

PATH = r"/responses$"


def tools(body):
    # Tools can also be introduced by an item of the input.
    offered = [tool for holder in [body, *body["input"]] for tool in holder.get("tools") or []]
    found = []
    for tool in offered:
        if tool["type"] == "namespace":
            found += [Tool(member["name"], tool["name"]) for member in tool["tools"]]
        else:
            found.append(Tool(tool.get("name", tool["type"])))
    return found


def messages(body):
    yield Message("system", body.get("instructions") or "")
    for item in body["input"]:
        if item.get("type") == "function_call":
            yield call_message(item["name"], item["arguments"])
        elif item.get("type") == "function_call_output":
            yield Message("tool", text_of(item["output"]))
        elif "role" in item:
            yield Message("system" if item["role"] == "developer" else item["role"], text_of(item.get("content")))


def respond(path, body, answer):
    if answer.tool:
        item = {
            "type": "function_call",
            "call_id": f"call_{answer.id}",
            "name": answer.tool.name,
            "arguments": json.dumps(answer.arguments),
        }
        if answer.tool.namespace:
            item["namespace"] = answer.tool.namespace
    else:
        content = [{"type": "output_text", "text": answer.text}]
        item = {"type": "message", "id": f"msg_{answer.id}", "role": "assistant", "content": content}
    response = {"id": f"resp_{answer.id}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return event_stream(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]
    )
