"""Reading the topic to which ntfy's buttons publish. Anyone who knows it can write there, so all of it is a claim."""

from mindyou.catalogue import phrase
from mindyou.channels import bots
from mindyou.channels.bots import Inbox, Incoming
from mindyou.channels.services.ntfy.address import topic_of
from mindyou.channels.services.ntfy.sender import refusal
from mindyou.channels.web_client import NoAnswerError, WebClient
from mindyou.model.channel import Channel, Outcome

# The server sends a sign of life every 45 seconds, unless its operator has changed that.
_SILENCE_SECONDS = 100
# Messages published together may come in any order. So the cursor is a time, and a little before it is read again.
_OVERLAP_SECONDS = 60


def listen(client: WebClient, channel: Channel, inbox: Inbox) -> None:
    # A stream may put a new message ahead of the backlog, which would move the cursor past all of that.
    _read(client, channel, inbox, "poll=1&", None)
    inbox.caught_up()
    if inbox.waits and inbox.is_open():
        _read(client, channel, inbox, "", _SILENCE_SECONDS)
        raise bots.ServiceError(Outcome("retry", phrase("listeners.hung_up")))


def _read(client: WebClient, channel: Channel, inbox: Inbox, options: str, timeout: float | None) -> None:
    """Take each message since the cursor, until the response ends or the inbox closes."""
    topic = topic_of(channel)
    since = max(1, int(inbox.cursor) - _OVERLAP_SECONDS) if inbox.cursor else "all"
    try:
        with client.stream(f"{topic.replies_url}/json?{options}since={since}", topic.headers, timeout) as answer:
            if answer.status != 200:
                fields = bots.parsed(next(answer.lines, b""))
                raise refusal(channel, bots.Response(answer.status, answer.headers, fields))
            for event in map(bots.parsed, answer.lines):
                if not inbox.is_open():
                    return
                _take(inbox, event)
    except NoAnswerError as error:
        raise bots.unreachable(channel, error) from None


def _take(inbox: Inbox, event: object) -> None:
    sent_at = bots.instant_at(event, "time")
    if bots.text_at(event, "event") == "message" and sent_at:
        tap = Incoming(bots.text_at(event, "id"), None, button=bots.text_at(event, "message"), sent_at=sent_at)
        inbox.take(tap, str(int(sent_at.timestamp())))
    else:
        inbox.caught_up()
