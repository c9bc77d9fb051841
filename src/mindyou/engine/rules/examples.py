"""What may be kept of an event for learning: a little of it, with no secret."""

from mindyou.language.secrets import mask
from mindyou.model.event import Event
from mindyou.model.text import clean
from mindyou.rules.facts import argument

_END_CHARACTERS = 1_000
_ARGUMENT_CHARACTERS = 500
_TELLING_ARGUMENTS = ("command", "file_path", "url", "arguments")


def example_of(event: Event) -> Event:
    """Both ends of its text, and the one argument that says most about the call."""
    name = next((name for name in _TELLING_ARGUMENTS if argument(event, name)), None)
    arguments = {name: mask(_head(clean(argument(event, name)[0]), _ARGUMENT_CHARACTERS))} if name else None
    tool_names = tuple(clean(tool[:_ARGUMENT_CHARACTERS]) for tool in event.tool_names)
    return Event(event.kind, _masked_ends(clean(event.text)), tool_names, arguments, event.folder)


def _masked_ends(text: str) -> str:
    if "PRIVATE KEY" in text:
        # Only a key's first line shows what the rest is.
        before, _, rest = text.partition("PRIVATE KEY")
        text = before + rest.rpartition("PRIVATE KEY")[2] * ("PRIVATE KEY" in rest)
    if len(text) <= 2 * _END_CHARACTERS:
        return mask(text)
    # The last part starts with a whole line, so that no secret is parted from its label.
    tail = text[-_END_CHARACTERS:].partition("\n")[2]
    return mask(f"{_head(text, _END_CHARACTERS)}\n{tail}")


def _head(text: str, characters: int) -> str:
    """Ends at a space, since half a secret may not look like one."""
    if len(text) <= characters:
        return text
    head = text[:characters]
    return head[: max(head.rfind(" "), head.rfind("\n"), 0)].rstrip("0123456789 -")
