"""PushPlus (推送加), which reaches personal WeChat."""

import html
from urllib.parse import SplitResult

from mindyou.channels.service import AppriseService, Codes, Limits, parameter, replace_parameters
from mindyou.model.channel import Rate

SYSTEM_FAULT, STOP_FOR_TODAY = "500", "900"


def translate(address: SplitResult) -> str | None:
    token = parameter(address.query, "token") or address.path.partition("/send/")[2].strip("/")
    if not token:
        return None
    return replace_parameters(
        f"pushplus://{token}?{address.query}", token=None, title=None, content=None, template=None
    )


def html_characters(text: str) -> int:
    """Return the length of text once Apprise has turned it into HTML, with entities for white space."""
    return len(html.escape(text)) + sum(map(text.count, " \t\n")) * len("nbsp;")


SERVICE = AppriseService(
    schemes=("pushplus", "wecom"),
    hosts=("pushplus.plus",),
    translate=translate,
    example="https://www.pushplus.plus/send?token=TOKEN",
    limits=Limits(size=20_000, weigh=html_characters, title_characters=100, rates=(Rate(5, 60),), free_per_day=200),
    codes=Codes("200", {SYSTEM_FAULT: None, STOP_FOR_TODAY: 24 * 3600}),
    only_queues=True,
)
