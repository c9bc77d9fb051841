"""Splitting a message into parts that fit a service. The result is repeatable, so a retry can resume at a part."""

from collections.abc import Callable, Iterable, Iterator

from mindyou.channels.registry import service_of
from mindyou.model.channel import Channel, Message, Part
from mindyou.model.text import clean, one_line, shorten

_WIDEST_COUNTER = " (999/999)"


def split(channel: Channel, message: Message) -> list[Part]:
    """Return the message as one or more parts. A title that has to be shortened is repeated whole as the first item.

    Raises MindyouError if Apprise cannot use the channel's address.
    """
    service = service_of(channel)
    limits, layout = service.limits, service.layout

    def weigh(text: str) -> int:
        return limits.weigh(layout.separator + layout.escape(text))

    whole_title = one_line(clean(message.title))
    # No character weighs more than 7, so a title of size // 16 characters leaves over half of a part for items.
    title = shorten(whole_title, max(1, min(limits.title_characters - len(_WIDEST_COUNTER), limits.size // 16)))
    items = [clean(item) for item in message.items]
    if title != whole_title:
        items.insert(0, whole_title)
    groups = list(_pack(items, limits.size - weigh(title + _WIDEST_COUNTER), weigh))
    return [Part(message, number, len(groups), title, group) for number, group in enumerate(groups, 1)]


def _pack(items: Iterable[str], room: int, weigh: Callable[[str], int]) -> Iterator[tuple[str, ...]]:
    """Group items in order, so that each group weighs at most `room`. Always yields at least one group."""
    group: list[str] = []
    used = 0
    for item in items:
        for index, piece in enumerate(_pieces(item, room, weigh)):
            weight = weigh(piece)
            if group and (index > 0 or used + weight > room):
                yield tuple(group)
                group, used = [], 0
            group.append(piece)
            used += weight
    yield tuple(group)


def _pieces(item: str, room: int, weigh: Callable[[str], int]) -> Iterator[str]:
    """Cut an item into the longest pieces that weigh at most `room`.

    The text is cut before it is escaped. Cutting afterwards could separate a backslash from its character, or turn
    "@ally" into "@all".
    """
    while len(item) > room or weigh(item) > room:
        fits, too_long = 1, min(len(item), room + 1)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            fits, too_long = (middle, too_long) if weigh(item[:middle]) <= room else (fits, middle)
        yield item[:fits]
        item = item[fits:]
    yield item
