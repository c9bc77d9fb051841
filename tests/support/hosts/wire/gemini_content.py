"""Gemini's generateContent: Gemini CLI."""

from tests.support.hosts.wire.values import Message, Tool, call_message, document, event_stream, text_of

PATH = r":(generateContent|streamGenerateContent)$"


def tools(body):
    groups = body.get("tools") or []
    return [Tool(function["name"]) for group in groups for function in group.get("functionDeclarations", [])]


def messages(body):
    yield Message("system", text_of(body.get("systemInstruction", {}).get("parts")))
    for content in body["contents"]:
        for part in content["parts"]:
            if call := part.get("functionCall"):
                yield call_message(call["name"], call.get("args", {}))
            elif result := part.get("functionResponse"):
                yield Message("tool", "\n".join(map(str, result["response"].values())))
            else:
                yield Message("assistant" if content.get("role") == "model" else "user", part.get("text", ""))


def respond(path, body, answer):
    if answer.tool:
        part = {"functionCall": {"name": answer.tool.name, "args": answer.arguments}}
    else:
        part = {"text": answer.text}
    reply = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
    return event_stream([reply]) if path.endswith(":streamGenerateContent") else document(reply)
