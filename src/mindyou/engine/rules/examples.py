"""Cutting an event down to what may be stored for learning: a short excerpt, with secrets masked."""

from mindyou.language.secrets import mask
from mindyou.model.event import Event
from mindyou.model.text import clean
from mindyou.rules.facts import argument

_END_CHARACTERS = 1_000
_ARGUMENT_CHARACTERS = 500
_MAIN_ARGUMENTS = ("command", "file_path", "url", "arguments")


def example_of(event: Event) -> Event:
    """Return the event with only both ends of its text and its main argument, all masked."""
    name = next((name for name in _MAIN_ARGUMENTS if argument(event, name)), None)
    arguments = {name: mask(_head(clean(argument(event, name)[0]), _ARGUMENT_CHARACTERS))} if name else None
    tool_names = tuple(clean(tool[:_ARGUMENT_CHARACTERS]) for tool in event.tool_names)
    return Event(event.kind, _masked_ends(clean(event.text)), tool_names, arguments, event.folder)


def _masked_ends(text: str) -> str:
    """Return the start and end of the text, with secrets masked and private keys left out."""
    if "PRIVATE KEY" in text:
        # Drop the key before cutting the text: without its first line, masking would not recognise the rest.
        before, _, rest = text.partition("PRIVATE KEY")
        text = before + rest.rpartition("PRIVATE KEY")[2] * ("PRIVATE KEY" in rest)
    if len(text) <= 2 * _END_CHARACTERS:
        return mask(text)
    # The last part starts with a whole line, so that no secret is parted from its label.
    tail = text[-_END_CHARACTERS:].partition("\n")[2]
    return mask(f"{_head(text, _END_CHARACTERS)}\n{tail}")


def _head(text: str, characters: int) -> str:
    """Return the start of the text, cut at a space, since half of a secret might escape masking."""
    if len(text) <= characters:
        return text
    head = text[:characters]
    return head[: max(head.rfind(" "), head.rfind("\n"), 0)].rstrip("0123456789 -")
