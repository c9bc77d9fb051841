"""Escaping a user's text for a chat service, so that it reads the same but is not markup and cannot notify everyone."""

import re

_LINE_END = re.compile(r"\r\n?|[\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TAG = re.compile(r"<(?=[A-Za-z/!@#?])")
_EVERYONE = re.compile(r"@(?=_?(?:all|channel|room)(?![a-z0-9])|everyone|here|\*\*|所有人|全体)", re.IGNORECASE)
_MARKDOWN = re.compile(r"[\\`*_\[\]#>|~]|^[-+=]", re.MULTILINE)


def plain(text: str) -> str:
    """Return the text without control characters, and with tags, links and mentions of everyone disabled.

    Services act on these even in plain-text messages and have no escape syntax, so `<` and `@` become their full-width
    forms, and `](` gains a space.
    """
    text = _CONTROL.sub("", _LINE_END.sub("\n", text))
    return _EVERYONE.sub("＠", _TAG.sub("＜", text)).replace("](", "] (")


def markdown(text: str) -> str:
    """Like `plain`, and also escape Markdown, for services that always render it."""
    return _MARKDOWN.sub(r"\\\g<0>", plain(text))
