"""ServerChan (Server酱), which reaches personal WeChat."""

import re
from urllib.parse import SplitResult

from mindyou.channels.escape import markdown
from mindyou.channels.service import AppriseService, Layout, Limits


def translate(address: SplitResult) -> str | None:
    key = re.fullmatch(r"(?:/send)?/([\w-]+)\.send", address.path)
    return f"schan://{key[1]}" if key else None


def paragraphs(text: str) -> str:
    """Escape text, and make each line a paragraph."""
    # ServerChan always renders Markdown, which shows a single line break as a space.
    return markdown(text).replace("\n", "\n\n")


SERVICE = AppriseService(
    schemes=("schan",),
    hosts=("sctapi.ftqq.com", "sc.ftqq.com", "ft07.com"),
    translate=translate,
    example="https://sctapi.ftqq.com/SENDKEY.send",
    limits=Limits(size=32_000, title_characters=32, free_per_day=5),
    layout=Layout(paragraphs, "\n\n"),
)
