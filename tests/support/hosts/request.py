"""A request that the scripted model received, whichever API carried it."""

from dataclasses import dataclass

from tests.support.hosts.wire.values import Message, Tool


@dataclass(frozen=True, repr=False)
class Request:
    number: int
    arrived_at: float  # seconds since the epoch
    messages: list[Message]
    tools: list[Tool]
    body: dict

    @property
    def text(self):
        return _joined(self.messages)

    @property
    def new(self):
        """The text that follows the model's last reply or tool call."""
        return _joined(self._since("assistant", "call"))

    @property
    def turn(self):
        """The text that follows the model's last reply in words: the prompt, tool calls and their results."""
        return _joined(self._since("assistant"))

    @property
    def tool_result(self):
        return [message.text for message in self.messages if message.role == "tool"][-1]

    def count(self, text, role=None, only_new=False):
        """How often the text occurs in the whole conversation, or in the messages of one role."""
        messages = self._since("assistant", "call") if only_new else self.messages
        return sum(message.text.count(text) for message in messages if role in (None, message.role))

    def _since(self, *roles):
        last = max((place for place, message in enumerate(self.messages) if message.role in roles), default=-1)
        return self.messages[last + 1 :]

    def __repr__(self):
        lines = [f"  {message.role}: {_shortened(message.text)!r}" for message in self._since("assistant", "call")]
        return "\n".join([f"Request {self.number}, ending with", *lines])


def _joined(messages):
    return "\n".join(message.text for message in messages)


def _shortened(text):
    return text if len(text) <= 600 else f"{text[:300]} [...] {text[-300:]}"
