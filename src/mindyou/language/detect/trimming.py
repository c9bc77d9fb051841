"""Taking known words off the ends of a text. Matching is on its `plain` form; what is returned is as typed."""

from mindyou.language.cues import plain

PUNCTUATION = " \t\r\n\u3000,.;:!?，。；：！？、~～…-—•"


def trim_start(text: str, words: tuple[str, ...] = ()) -> str:
    """Remove punctuation and any run of the words from the start, the longest that fits first."""
    text = text.lstrip(PUNCTUATION)
    seen = plain(text)
    while length := max(
        (len(word) for word in filter(seen.startswith, words) if _parts_at(seen, len(word))), default=0
    ):
        text = text[length:].lstrip(PUNCTUATION)
        seen = seen[len(seen) - len(text) :]
    return text


def trim_end(text: str, words: tuple[str, ...] = ()) -> str:
    """Remove punctuation and any run of the words from the end, the longest that fits first."""
    text = text.rstrip(PUNCTUATION)
    seen = plain(text)
    while length := max(
        (len(word) for word in filter(seen.endswith, words) if _parts_at(seen, len(seen) - len(word))), default=0
    ):
        text = text[:-length].rstrip(PUNCTUATION)
        seen = seen[: len(text)]
    return text


def _parts_at(seen: str, place: int) -> bool:
    """False in the middle of an English word."""
    pair = seen[max(0, place - 1) : place + 1].replace("'", "a").replace("-", "a")
    return not (len(pair) == 2 and pair.isascii() and pair.isalnum())
