"""Validating a push address, as its vendor gives it, and building a `Channel` from it. Nothing is sent."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from mindyou.channels import apprise_client
from mindyou.channels.guard import Guard
from mindyou.channels.redaction import redact
from mindyou.channels.registry import BOTS, DIRECT, service_at
from mindyou.channels.service import AppriseService, parameter, replace_parameters
from mindyou.channels.services.webhook import signing_key
from mindyou.model.channel import KINDS, Channel, Kind
from mindyou.model.errors import MindyouError

NAME_CHARACTERS = 64
ADDRESS_CHARACTERS = 4_000
LARGEST_QUOTA = 1_000_000
_NAME = re.compile(rf"\w[\w.-]{{0,{NAME_CHARACTERS - 1}}}")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://\S*")
_API_URL = re.compile(rf"[^\s?#@]{{1,{ADDRESS_CHARACTERS}}}")
# Apprise reports these services' refusals as success, so users must give the vendor's own address.
_REFUSED_SCHEMES = ("wecombot", "dingtalk")
# Apprise reads these chat services' webhooks as they are, and writes what each expects.
_READ_BY_APPRISE = re.compile(
    r"https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/", re.IGNORECASE
)


def make_channel(
    name: str,
    url: str,
    *,
    kind: str | None = None,
    secret: str | None = None,
    is_default: bool = False,
    fallback: str | None = None,
    daily_quota: int | None = None,
    replies: bool = False,
    api_url: str | None = None,
    paired: str | None = None,
    chat: str | None = None,
    guard: Guard | None = None,
) -> Channel:
    """Return a validated channel, with its kind inferred and its secret taken out of the URL.

    Raises MindyouError for anything wrong that shows without the store. On a shared server, pass a `guard` to refuse
    private addresses too.
    """
    _check_settings(name, fallback, daily_quota)
    url = url.strip()
    if not _ADDRESS.fullmatch(url) or not url.isprintable() or len(url) > ADDRESS_CHARACTERS:
        raise _invalid("channels.not_an_address", "url")
    channel = Channel(
        name, _known(kind) if kind else kind_of(url), url, secret, is_default, fallback, daily_quota, replies
    )._replace(api_url=api_url and _server_address(api_url), paired=paired, chat=chat)
    channel = _as_given(channel) if kind else _as_bot_if_possible(channel)
    if guard:
        guard.check(channel)
    if channel.kind == "apprise":
        apprise_client.load(channel.url)
    return channel


def _server_address(url: str) -> str:
    """Return a server's address without its final slash. Raises MindyouError unless it is a plain web address."""
    if not (_is_web(url) and _API_URL.fullmatch(url) and url.isprintable()):
        raise _invalid("listeners.bad_api_url", "api_url")
    return _web_address(url).geturl().rstrip("/")


def _as_bot_if_possible(channel: Channel) -> Channel:
    """Validate a channel whose kind was only inferred. A bot's address that needs Apprise's options is left to it."""
    for bot in BOTS.values():
        is_own = channel.replies and channel.kind == "webhook" and bot.own_server and bot.own_server.match(channel.url)
        if is_own or bot.address.match(channel.url):
            if channel.replies or channel.api_url or bot.has_secret:
                return _as_given(channel._replace(kind=bot.kind))
            with suppress(MindyouError):
                return _as_given(channel._replace(kind=bot.kind))
    return _as_given(channel)


def _as_given(channel: Channel) -> Channel:
    """Validate a channel as the kind that it names."""
    if channel.kind in BOTS:
        return _bot(channel)
    if channel.replies:
        raise _invalid("listeners.cannot_listen", "replies", kind=channel.kind)
    if channel.api_url:
        raise _invalid("listeners.takes_no_api_url", "api_url", kind=channel.kind)
    return _through_apprise(channel) if channel.kind == "apprise" else _direct(channel)


def _bot(channel: Channel) -> Channel:
    bot, secret = BOTS[channel.kind], channel.secret and channel.secret.strip()
    if secret is not None and not bot.has_secret:
        raise _invalid("channels.takes_no_secret", "secret", kind=channel.kind)
    if secret and not (secret.isascii() and secret.isprintable() and len(secret) <= ADDRESS_CHARACTERS):
        raise _invalid("channels.bad_secret", "secret")
    if _is_web(channel.url):
        _web_address(channel.url)
    return bot.prepare(channel._replace(secret=secret))


def _check_settings(name: str, fallback: str | None, daily_quota: int | None) -> None:
    # The error does not quote the value: if the user swapped the arguments, it is the secret address.
    for field, value in (("name", name), ("fallback", fallback)):
        if value is not None and not _NAME.fullmatch(value):
            raise _invalid("channels.bad_name", field, limit=NAME_CHARACTERS)
    if fallback == name:
        raise _invalid("channels.own_fallback", "fallback", name=name)
    if daily_quota is not None and not 1 <= daily_quota <= LARGEST_QUOTA:
        raise _invalid("channels.bad_quota", "daily_quota", limit=LARGEST_QUOTA)


def _known(kind: str) -> Kind:
    for known in KINDS:
        if kind == known:
            return known
    raise _invalid("channels.unknown_kind", "kind", kinds=", ".join(KINDS))


def kind_of(url: str) -> Kind:
    """Return the kind that an address shows by its host. For a bot, that is Apprise or a webhook."""
    if not _is_web(url) or _READ_BY_APPRISE.match(url):
        return "apprise"
    service = service_at(_web_address(url).hostname or "")
    if service is None:
        return "webhook"
    return "apprise" if isinstance(service, AppriseService) else service.kind


def _direct(channel: Channel) -> Channel:
    """Validate a channel that mindyou posts to itself, and move a `secret=` in its URL to `Channel.secret`."""
    service, address = DIRECT[channel.kind], _web_address(channel.url)
    is_vendors = address.hostname in service.hosts
    if is_vendors and service.address and not service.address.match(f"{address.path}?{address.query}"):
        raise _invalid("channels.not_a_bot", "url", address=redact(channel.url))
    secrets = {each.strip() for each in (channel.secret, parameter(address.query, "secret")) if each is not None}
    if len(secrets) > 1:
        raise _invalid("channels.two_secrets", "secret")
    secret = secrets.pop() if secrets else None
    if secret is not None:
        if not service.signs:
            raise _invalid("channels.takes_no_secret", "secret", kind=channel.kind)
        if not _can_sign(secret):
            raise _invalid("channels.bad_secret", "secret")
    return channel._replace(url=replace_parameters(channel.url, secret=None), secret=secret)


def _can_sign(secret: str) -> bool:
    try:
        return len(secret) <= ADDRESS_CHARACTERS and secret.isprintable() and bool(signing_key(secret))
    except ValueError:
        return False


def _through_apprise(channel: Channel) -> Channel:
    """Validate a channel that Apprise sends to, and rewrite a vendor's web address as an Apprise URL."""
    if channel.secret is not None:
        raise _invalid("channels.takes_no_secret", "secret", kind=channel.kind)
    url = _translate(_web_address(channel.url)) if _is_web(channel.url) else None
    url = url or channel.url
    if apprise_client.inspect(url).scheme in _REFUSED_SCHEMES:
        raise _invalid("channels.use_vendors_address", "url")
    return channel._replace(url=url)


def _translate(address: SplitResult) -> str | None:
    """Return the Apprise URL for a vendor's web address, or None if no Apprise service of ours has that host."""
    service = service_at(address.hostname or "")
    if not isinstance(service, AppriseService):
        return None
    url = service.translate(address)
    if url is None:
        raise _invalid("channels.incomplete_address", "url", example=service.example)
    return url


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _web_address(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if _is_web(url) and address.port != 0 and (address.hostname or "").encode("idna"):
            return address
    except ValueError:
        pass
    raise _invalid("channels.not_a_web_address", "url")


def _invalid(key: str, field: str, **values: object) -> MindyouError:
    return MindyouError("invalid_argument", key, field=field, **values)
