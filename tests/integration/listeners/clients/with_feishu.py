"""Talks to a Feishu at SERVER as the app APP_ID with SECRET, with Feishu's own SDK, and prints what it saw."""

import json
import os
import sys
import threading
import time

from lark_channel.api.im.v1.model.create_message_request import CreateMessageRequest
from lark_channel.api.im.v1.model.create_message_request_body import CreateMessageRequestBody
from lark_channel.channel.card.builder import new_card
from lark_channel.client import Client
from lark_channel.core.enum import LogLevel
from lark_channel.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse
from lark_channel.event.dispatcher_handler import EventDispatcherHandler
from lark_channel.ws.client import Client as Connection

server, app_id, secret = sys.argv[1:]
seen = {}


def on_message(data):
    message = data.event.message
    seen["typed"] = [data.event.sender.sender_id.open_id, json.loads(message.content)["text"], message.parent_id]


def on_tap(data):
    seen["tapped"] = [data.event.operator.open_id, data.event.action.value]
    return P2CardActionTriggerResponse({"toast": {"type": "info", "content": "ok"}})


handler = EventDispatcherHandler.builder("", "").register_p2_im_message_receive_v1(on_message)
handler = handler.register_p2_card_action_trigger(on_tap).build()
connection = Connection(app_id, secret, LogLevel.ERROR, handler, domain=server)
threading.Thread(target=connection.start, daemon=True).start()
while len(seen) < 2:
    time.sleep(0.05)

card = new_card().header("Rent").text("Pay it").buttons([{"label": "Done", "action": {"v": "v1"}}]).to_dict()
body = (
    CreateMessageRequestBody.builder().receive_id("oc_1").msg_type("interactive").content(json.dumps(card)).uuid("u1")
)
request = CreateMessageRequest.builder().receive_id_type("chat_id").request_body(body.build()).build()
client = Client.builder().app_id(app_id).app_secret(secret).domain(server).build()
seen["sent"] = client.im.v1.message.create(request).data.message_id
time.sleep(0.3)
print(json.dumps(seen), flush=True)
os._exit(0)  # The SDK's connection cannot be stopped.
