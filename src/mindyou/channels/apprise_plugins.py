"""Finding Apprise's plugin for an address. Apprise is large, so it is imported only when an address needs it."""

import logging
import sys
import threading
from typing import TYPE_CHECKING, NamedTuple

from mindyou.channels.library_logs import Record, withheld
from mindyou.channels.redaction import redact, scrub
from mindyou.model.errors import MindyouError

if TYPE_CHECKING:
    from apprise import NotifyBase

# Apprise finds its plugins on first use, and a second thread could see half of them.
_loading = threading.Lock()


class Target(NamedTuple):
    """What an address asks of Apprise. `is_remote` is true of mail and of plugins that speak HTTP."""

    scheme: str
    hosts: tuple[str, ...]
    options: frozenset[str]
    is_remote: bool


def inspect(url: str) -> Target:
    """Read the address without starting its plugin, which may open files."""
    with _loading, withheld() as records:
        from apprise import plugins
        from apprise.manager_plugins import NotificationManager

        try:
            parsed = plugins.url_to_dict(url)  # type: ignore[no-untyped-call]
        except Exception as error:  # Each plugin parses for itself, and fails in its own way.
            raise _unusable(url, records, str(error)) from None
        if not parsed:
            raise _unusable(url, records)
        plugin = NotificationManager()[parsed["schema"]]  # type: ignore[no-untyped-call]
    options = parsed.get("qsd") or {}
    # Many plugins keep a token where a host would be, and a token must not be sent to a resolver.
    hosts = (parsed.get("host") if "host" in plugin.template_tokens else None, options.get("smtp"))
    speaks_http = any(
        hasattr(sys.modules[ancestor.__module__], "requests")
        for ancestor in plugin.__mro__
        if ancestor.__module__.startswith("apprise.plugins.") and ancestor.__name__ != "NotifyBase"
    )
    is_remote = speaks_http or parsed["schema"] in ("mailto", "mailtos")
    return Target(parsed["schema"], tuple(filter(None, hosts)), frozenset(options), is_remote)


def load(url: str) -> "NotifyBase":
    """A new plugin each time: they keep state between sends, and are not safe to share between threads."""
    with _loading, withheld() as records:
        from apprise import Apprise, AppriseAsset

        # Without the masks, messages would carry Apprise's logo.
        asset = AppriseAsset(app_id="mindyou", app_desc="mindyou", app_url="", image_url_mask="", image_url_logo="")
        try:
            plugin = Apprise.instantiate(url, asset=asset, suppress_exceptions=False)
        except Exception as error:
            raise _unusable(url, records, str(error)) from None
    if plugin is None:
        raise _unusable(url, records)
    return plugin


def _unusable(url: str, records: list[Record], detail: str = "") -> MindyouError:
    detail = detail or next((record.text for record in records if record.level >= logging.WARNING), "")
    return MindyouError(
        "invalid_argument", "channels.unusable_address", field="url", address=redact(url), detail=scrub(detail, url)
    )
