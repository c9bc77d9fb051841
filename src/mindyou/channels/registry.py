"""The list of push services, and finding the one for a host or a channel."""

from dataclasses import replace

from mindyou.channels import apprise_client
from mindyou.channels.bots import BotService
from mindyou.channels.escape import markdown
from mindyou.channels.service import AppriseService, DirectService, Layout, Limits
from mindyou.channels.services import (
    bark,
    dingtalk,
    feishu,
    feishu_app,
    ntfy,
    pushplus,
    serverchan,
    telegram,
    webhook,
    wechat,
    wecom,
)
from mindyou.model.channel import Channel

SERVICES: tuple[DirectService | AppriseService, ...] = (
    wecom.SERVICE,
    dingtalk.SERVICE,
    feishu.SERVICE,
    webhook.SERVICE,
    serverchan.SERVICE,
    pushplus.SERVICE,
    telegram.address.SERVICE,
    ntfy.address.SERVICE,
    bark.SERVICE,
)
BOTS = {each.kind: each for each in (ntfy.SERVICE, telegram.SERVICE, feishu_app.SERVICE, wechat.SERVICE)}
DIRECT = {service.kind: service for service in SERVICES if isinstance(service, DirectService)}
_BY_SCHEME = {scheme: each for each in SERVICES if isinstance(each, AppriseService) for scheme in each.schemes}
# These services render Markdown, but Apprise treats them as plain text and does not escape it.
_ALWAYS_MARKDOWN = {"discord", "guilded", "mmost", "mmosts", "rocket", "rockets", "zulip", "pushdeer", "pushdeers"}


def service_at(host: str) -> DirectService | AppriseService | None:
    """Return the service at this host name or a parent domain of it, or None."""
    return next((each for each in SERVICES if any(f".{host}".endswith(f".{name}") for name in each.hosts)), None)


def service_of(channel: Channel) -> DirectService | AppriseService | BotService:
    """Return a channel's service. For one that is not listed, the limits come from Apprise's plugin.

    Raises MindyouError if Apprise is needed and cannot use the address.
    """
    if bot := BOTS.get(channel.kind):
        return replace(bot, limits=bot.limits_of(channel)) if bot.limits_of else bot
    if channel.kind != "apprise":
        return DIRECT[channel.kind]
    return _BY_SCHEME.get(channel.url.partition(":")[0].lower()) or _as_apprise_describes(channel.url)


def _as_apprise_describes(url: str) -> AppriseService:
    scheme = apprise_client.inspect(url).scheme
    plugin = apprise_client.load(url)
    # Apprise counts characters. Using its limit as bytes can only make parts smaller than they need be.
    limits = Limits(size=max(plugin.body_maxlen, 64), title_characters=plugin.title_maxlen or 200)
    return AppriseService((scheme,), limits, layout=Layout(markdown) if scheme in _ALWAYS_MARKDOWN else Layout())
