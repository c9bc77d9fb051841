"""Taking known words off the ends of a text. Matching is on its `plain` form; what is returned is as typed."""

from mindyou.language.cues import plain

PUNCTUATION = " \t\r\u3000,.;:!?，。；：！？、~～…-—*•"


def trim_start(text: str, words: tuple[str, ...] = ()) -> str:
    """Remove punctuation and any run of the words from the start. Longer words must come first in `words`."""
    text = text.lstrip(PUNCTUATION)
    seen = plain(text)
    while word := next((w for w in words if seen.startswith(w) and _parts_at(seen, len(w))), ""):
        text = text[len(word) :].lstrip(PUNCTUATION)
        seen = seen[len(seen) - len(text) :]
    return text


def trim_end(text: str, words: tuple[str, ...] = ()) -> str:
    """Remove punctuation and any run of the words from the end. Longer words must come first in `words`."""
    text = text.rstrip(PUNCTUATION)
    seen = plain(text)
    while word := next((w for w in words if seen.endswith(w) and _parts_at(seen, len(seen) - len(w))), ""):
        text = text[: -len(word)].rstrip(PUNCTUATION)
        seen = seen[: len(text)]
    return text


def _parts_at(seen: str, place: int) -> bool:
    """False in the middle of an English word."""
    pair = seen[max(0, place - 1) : place + 1].replace("'", "a").replace("-", "a")
    return not (len(pair) == 2 and pair.isascii() and pair.isalnum())
