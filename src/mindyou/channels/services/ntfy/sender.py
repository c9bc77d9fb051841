"""Publishing to ntfy."""

from mindyou.channels import bots
from mindyou.channels.service import Layout
from mindyou.channels.services.ntfy.address import topic_of
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Part

_MOST_BUTTONS = 3
_LAYOUT = Layout()


def send(client: WebClient, channel: Channel, part: Part) -> str:
    topic = topic_of(channel)
    title, body = _LAYOUT.escape(part.heading), _LAYOUT.body(part)
    if not body.strip():
        title, body = "", title
    # Every reader of the topic sees an action, so it carries none of the channel's credentials.
    actions = [
        {"action": "http", "label": button.label, "url": topic.replies_url, "body": button.value, "clear": True}
        for button in part.buttons[:_MOST_BUTTONS]
    ]
    fields = {"topic": topic.name, "title": title, "message": body, "priority": topic.priority, "tags": topic.tags}
    response = bots.call(
        client, channel, f"{topic.server}/", fields | {"actions": actions}, topic.headers, is_push=True
    )
    if response.status == 200 and (message_id := bots.text_at(response.fields, "id")):
        return message_id
    raise refusal(channel, response)


def refusal(channel: Channel, response: bots.Response) -> bots.ServiceError:
    return bots.failure(channel, response, " ".join(bots.text_at(response.fields, key) for key in ("code", "error")))
