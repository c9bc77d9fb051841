"""Making text from outside safe to store, match and show."""

from mindyou.catalogue import Language
from mindyou.model.errors import MindyouError

# Controls that JSON lets through, line separators, and the characters that reorder text on a screen.
_HIDDEN = (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\u{code:04x}" for code in _HIDDEN}


def clean(text: str) -> str:
    """Replace lone surrogates and NULs, which JSON allows but databases and matchers refuse."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def with_controls_escaped(text: str) -> str:
    """Write as `\\uXXXX` what could drive a terminal or reorder a line. JSON reads back the same after this."""
    return text if text.isascii() and "\x7f" not in text else text.translate(_ESCAPES)


def given_text(value: object, name: str) -> str:
    """For the Python interface, whose callers may pass a message's list of parts, or None."""
    if not isinstance(value, str):
        raise MindyouError("invalid_argument", "reminders.not_text", field=name, name=name, kind=type(value).__name__)
    return value


def language_of(text: str) -> Language:
    return "zh" if not text.isascii() and any("\u3400" <= character <= "\u9fff" for character in text) else "en"


def one_line(text: str) -> str:
    """Fold white space and drop control characters, so that the text cannot move a cursor or start a line."""
    return "".join(
        character for character in " ".join(text.split()) if character.isprintable() or character == "\u200d"
    )


def shorten(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"
