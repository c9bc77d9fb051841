"""The list of services, and which of them a channel uses."""

from mindyou.channels import apprise_client
from mindyou.channels.escape import markdown
from mindyou.channels.service import AppriseService, DirectService, Layout, Limits
from mindyou.channels.services import bark, dingtalk, feishu, ntfy, pushplus, serverchan, telegram, webhook, wecom
from mindyou.model.channel import Channel

SERVICES: tuple[DirectService | AppriseService, ...] = (
    wecom.SERVICE,
    dingtalk.SERVICE,
    feishu.SERVICE,
    webhook.SERVICE,
    serverchan.SERVICE,
    pushplus.SERVICE,
    telegram.SERVICE,
    ntfy.SERVICE,
    bark.SERVICE,
)
DIRECT = {service.kind: service for service in SERVICES if isinstance(service, DirectService)}
_BY_SCHEME = {scheme: each for each in SERVICES if isinstance(each, AppriseService) for scheme in each.schemes}
# These render Markdown in what Apprise takes for plain text, and so leaves unescaped.
_ALWAYS_MARKDOWN = {"discord", "guilded", "mmost", "mmosts", "rocket", "rockets", "zulip", "pushdeer", "pushdeers"}


def service_at(host: str) -> DirectService | AppriseService | None:
    return next((each for each in SERVICES if any(f".{host}".endswith(f".{name}") for name in each.hosts)), None)


def service_of(channel: Channel) -> DirectService | AppriseService:
    """Raises MindyouError when only Apprise could say, and it cannot use the address."""
    if channel.kind != "apprise":
        return DIRECT[channel.kind]
    return _BY_SCHEME.get(channel.url.partition(":")[0].lower()) or _as_apprise_describes(channel.url)


def _as_apprise_describes(url: str) -> AppriseService:
    scheme = apprise_client.inspect(url).scheme
    plugin = apprise_client.load(url)
    # Apprise's sizes are characters. Taking them as bytes errs on the safe side.
    limits = Limits(size=max(plugin.body_maxlen, 64), title_characters=plugin.title_maxlen or 200)
    return AppriseService((scheme,), limits, layout=Layout(markdown) if scheme in _ALWAYS_MARKDOWN else Layout())
