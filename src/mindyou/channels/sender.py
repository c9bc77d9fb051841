"""Sending one part to one channel."""

from mindyou.catalogue import phrase
from mindyou.channels import direct, through_apprise
from mindyou.channels.guard import Guard, public_only
from mindyou.channels.redaction import scrub
from mindyou.channels.registry import service_of
from mindyou.channels.service import DirectService
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.errors import MindyouError

TIMEOUT_SECONDS = 10.0


class Sender:
    """One serves a whole process, from any thread. `timeout` bounds each step: connecting, writing, each read."""

    def __init__(self, *, timeout: float = TIMEOUT_SECONDS, guard: Guard | None = None) -> None:
        self._timeout = timeout
        self._guard = guard
        # Behind a proxy, the guard would see only the proxy's address.
        self._client = WebClient(timeout, use_proxies=guard is None)

    def send(self, channel: Channel, part: Part) -> Outcome:
        """One attempt, which blocks and does not raise. Retries, rates and quotas are the caller's."""
        try:
            return self._send_guarded(self._guard, channel, part) if self._guard else self._send(channel, part)
        except MindyouError as error:
            return Outcome("refused", error.phrase)
        except Exception as error:  # A library's traceback could quote the address, and must not stop other pushes.
            detail = scrub(f"{type(error).__name__}: {error}", channel.url, channel.secret)
            return Outcome("unknown", phrase("channels.unexpected", detail=detail))

    def warm_up(self) -> None:
        """Load the certificates now, so that the first push does not wait for them. Nothing is sent."""
        self._client.warm_up()

    def close(self) -> None:
        self._client.close()

    def _send_guarded(self, guard: Guard, channel: Channel, part: Part) -> Outcome:
        guard.check(channel)
        with public_only() as stopped:
            outcome = self._send(channel, part)
        if stopped and outcome.status == "retry":
            return Outcome("refused", phrase("channels.private_address"))
        return outcome

    def _send(self, channel: Channel, part: Part) -> Outcome:
        service = service_of(channel)
        if isinstance(service, DirectService):
            return direct.send(self._client, service, channel, part)
        return through_apprise.send(service, channel, part, self._timeout)
