"""Reading the values that several commands take: a reminder's id, and a number of seconds."""

from contextlib import suppress

import click

from mindyou.model.errors import MindyouError


def read_id(text: str) -> int:
    """Read a number, also as the digest prints it: `#3`."""
    with suppress(ValueError):
        return int(text.removeprefix("#"))
    raise click.BadParameter(f"{text!r} is not a reminder's number; `mindyou list --search WORDS` finds it")


def read_whole_seconds(text: str) -> int:
    """Read seconds, or a length such as `10m`. A day is 24 hours; a month has no fixed length, so is refused."""
    with suppress(ValueError):
        return int(text)
    from mindyou.schedule import lengths

    with suppress(MindyouError):
        length = lengths.read_length(text)
        if not length.months and length.clock is None:
            return lengths.rough_seconds(length)
    raise click.BadParameter(f"{text!r} is not a length; give whole seconds, or write it like 10m, 1h30m or 2d")


def read_seconds(text: str) -> float:
    """Read as `read_whole_seconds` does, but take a fraction too."""
    with suppress(ValueError):
        return float(text)
    return read_whole_seconds(text)
