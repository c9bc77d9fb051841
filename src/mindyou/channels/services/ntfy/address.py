"""ntfy, at ntfy.sh or on a server of one's own."""

import json
from urllib.parse import SplitResult

from mindyou.channels.service import AppriseService, Limits, utf8_bytes
from mindyou.model.channel import Rate


def translate(address: SplitResult) -> str | None:
    return address._replace(scheme="ntfys").geturl() if address.path.strip("/") else None


def weigh(text: str) -> int:
    """Return the size of text, scaled so that one limit covers both ntfy's and Apprise's."""
    # ntfy counts UTF-8, but Apprise turns a message into a file once its escaped JSON passes 8,000 bytes.
    return max(utf8_bytes(text), len(json.dumps(text)) * 11 // 20)


SERVICE = AppriseService(
    schemes=("ntfy", "ntfys"),
    hosts=("ntfy.sh",),
    translate=translate,
    example="https://ntfy.sh/TOPIC",
    # ntfy allows a burst of 60 messages, and then one every five seconds.
    limits=Limits(size=4_000, weigh=weigh, rates=(Rate(60, 300),)),
)
