"""The services that carry replies, each with a person's phone: a real ntfy server, and loopback stand-ins for the rest.

The stand-ins share no code with mindyou. test_stand_ins.py checks Telegram's and Feishu's with established clients.

    with Telegram() as phone:
        channels.add(scope, "tg", phone.url, **phone.options)
        phone.tap(phone.wait_for(1)[0].buttons["Done"])     # a button of the first message that the phone showed
        phone.say("list", sender=phone.stranger)
"""

import base64
import json
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.error import URLError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.hosts import install

PATIENCE = 30


@dataclass
class Shown:
    """A message on the phone. `buttons` has, by label, what `tap` takes."""

    id: object
    text: str
    buttons: dict = field(default_factory=dict)
    chat: object = None


def until(condition, timeout=PATIENCE):
    """Return the condition's value as soon as it is true."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def on_loopback():
    return socket.create_server(("127.0.0.1", 0))


class _Phone:
    def wait_for(self, messages):
        until(lambda: len(self.shown) >= messages)
        return self.shown


class Ntfy(_Phone):
    """The real server. `settings` are its command-line options."""

    secret = topic = "test-topic-7c1e4a"
    _direct = build_opener(ProxyHandler({}))

    def __init__(self, *settings):
        self._program, self._settings = install.program("ntfy"), settings
        self._folder = tempfile.TemporaryDirectory()
        with on_loopback() as free:
            self._place = f"127.0.0.1:{free.getsockname()[1]}"
        self.server = f"http://{self._place}"
        self.url, self.options, self.headers = f"ntfy://{self._place}/{self.topic}", {"replies": True}, {}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        folder = Path(self._folder.name)
        (folder / "server.yml").write_text("visitor-request-limit-exempt-hosts: 127.0.0.1\nweb-root: disable\n")
        places = ["--config", "server.yml", "--cache-file", "cache.db", "--listen-http", self._place]
        command = [self._program, "serve", *places, "--log-level", "error", *self._settings]
        self._process = subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)})
        until(self._is_up)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def administer(self, *arguments, **environment):
        command, folder = [self._program, *arguments], self._folder.name
        environment |= {"HOME": folder, "NTFY_AUTH_FILE": "auth.db", "NTFY_CONFIG_FILE": "server.yml"}
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

    @property
    def shown(self):
        with self._direct.open(Request(f"{self.server}/{self.topic}/json?poll=1", headers=self.headers)) as lines:
            return [
                Shown(
                    each["id"],
                    "\n".join(filter(None, (each.get("title"), each["message"]))),
                    {action["label"]: action for action in each.get("actions", ())},
                )
                for each in map(json.loads, lines)
            ]

    def tap(self, action):
        """Make an `http` action's request, as the app does."""
        assert action["action"] == "http"
        assert action["url"].startswith(f"{self.server}/")
        body, headers = action["body"].encode(), action.get("headers", {})
        self._direct.open(Request(action["url"], body, headers, method=action.get("method", "POST"))).close()

    def forged(self, action):
        return action | {"body": _altered(action["body"])}

    def _is_up(self):
        assert self._process.poll() is None, "ntfy did not start"
        with suppress(URLError, ConnectionError), self._direct.open(f"{self.server}/v1/health"):
            return True
        return False


def _altered(value):
    return value[:10] + ("B" if value[10] == "A" else "A") + value[11:]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        service, address = self.server.service, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionError
        is_json = body.startswith(b"{")
        fields = dict(parse_qsl(address.query)) | (json.loads(body) if is_json else dict(parse_qsl(body.decode())))
        with service.changed:
            service.calls.append(address.path.rpartition("/")[2])
            status, answer = service.failing.get(service.calls[-1]) or service.answer(
                address.path, fields, self.headers
            )
            service.changed.notify_all()
        content = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class _StandIn(_Phone):
    """`failing` has, by the last word of a path, the status and JSON to answer with. `listen` makes its sockets."""

    forged = staticmethod(_altered)

    def __init__(self, clock=None, listen=on_loopback):
        self.shown, self.calls, self.failing = [], [], {}
        self.changed = threading.Condition()
        self._now = (lambda: clock().timestamp()) if clock else time.time
        self._numbers, self._is_closing = count(1001), False
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._http.socket.close()
        self._http.socket, self._http.service = listen(), self
        self.server = f"http://127.0.0.1:{self._http.socket.getsockname()[1]}"
        self.options = {"replies": True, "api_url": self.server}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        with self.changed:
            self._is_closing = True
            self.changed.notify_all()
        self._http.shutdown()
        self._http.server_close()


class Telegram(_StandIn):
    secret = "123456:test-telegram-token_9d2f"
    person, stranger = 4242, 6666
    _bot = {"id": 123456, "is_bot": True, "first_name": "Test", "username": "test_bot"}  # noqa: RUF012

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.url = f"tgram://{self.secret}/{self.person}"
        self.updates, self.toasts, self.has_webhook = [], [], False
        self.update_ids = count(500)
        self._poll = None

    def say(self, text, sender=None, quoting=None, chat=None):
        message = self._message(chat or sender or self.person, self._user(sender), text)
        if quoting:
            quoted = self._message(quoting.chat, self._bot, quoting.text)
            message["reply_to_message"] = quoted | {"message_id": quoting.id}
        self.receive(message=message)

    def tap(self, value, sender=None):
        query = {"id": str(next(self._numbers)), "from": self._user(sender), "chat_instance": "1", "data": value}
        self.receive(callback_query=query | {"message": self._message(self.person, self._bot, "a push")})

    def receive(self, **update):
        with self.changed:
            self.updates.append({"update_id": next(self.update_ids), **update})
            self.changed.notify_all()

    def answer(self, path, fields, headers):
        token, _, method = path.removeprefix("/bot").partition("/")
        if token != self.secret:
            return self._refusal(401, "Unauthorized")
        if method == "getUpdates":
            return self._updates(int(fields.get("offset", 0)), int(fields.get("timeout", 0)))
        if method == "sendMessage":
            return self._send(fields)
        if method == "answerCallbackQuery" and len(fields.get("text", "")) <= 200:
            self.toasts.append(fields.get("text"))
            return 200, {"ok": True, "result": True}
        return (200, {"ok": True, "result": self._bot}) if method == "getMe" else self._refusal(404, "Not Found")

    def _updates(self, offset, timeout):
        if self.has_webhook:
            return self._refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self.updates = [each for each in self.updates if each["update_id"] >= offset]
        poll = self._poll = object()
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.updates or self._poll is not poll or self._is_closing, timeout)
        if self._poll is not poll:
            return self._refusal(409, "Conflict: terminated by other getUpdates request")
        return 200, {"ok": True, "result": self.updates[:100]}

    def _send(self, fields):
        markup = fields.get("reply_markup", {})
        rows = (json.loads(markup) if isinstance(markup, str) else markup).get("inline_keyboard", ())
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        if not 0 < len(fields["text"].strip()) <= 4096 or any(len(each.encode()) > 64 for each in buttons.values()):
            return self._refusal(400, "Bad Request")
        message = self._message(int(fields["chat_id"]), self._bot, fields["text"])
        self.shown.append(Shown(message["message_id"], fields["text"], buttons, message["chat"]["id"]))
        return 200, {"ok": True, "result": message}

    def _message(self, chat, sender, text):
        place = {"id": chat, "type": "private" if chat > 0 else "group"}
        return {
            "message_id": next(self._numbers),
            "date": int(self._now()),
            "chat": place,
            "from": sender,
            "text": text,
        }

    def _user(self, number):
        return {"id": number or self.person, "is_bot": False, "first_name": "Ann"}

    def _refusal(self, status, words):
        return status, {"ok": False, "error_code": status, "description": words}


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _encoded(*fields):
    """Protobuf, from pairs of a field's number and its integer or bytes."""
    return b"".join(
        _varint(key << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(key << 3 | 2) + _varint(len(value)) + value
        for key, value in fields
    )


def _decoded(content):
    """The pairs that `_encoded` takes."""
    stream = iter(content)

    def number(first):
        return first if first < 128 else first & 127 | number(next(stream)) << 7

    for first in stream:
        key, value = number(first), number(next(stream))
        yield key >> 3, bytes(next(stream) for _ in range(value)) if key & 7 == 2 else value


class FeishuApp(_StandIn):
    """It sends a message again on each new connection until that is acknowledged. A tap waits only for the first."""

    app_id, secret = "cli_a1b2c3", "test-feishu-app-secret-51e0"
    person, stranger = "ou_person", "ou_stranger"
    _service, _piece = 33, 600

    def __init__(self, clock=None, listen=on_loopback):
        super().__init__(clock, listen)
        self.url, self.options = f"{self.server}/app/{self.app_id}", self.options | {"secret": self.secret}
        self.toasts, self.unacknowledged, self.pings, self.token = [], {}, 0, "t-1"
        self._uuids, self._connections, door = {}, [], listen()
        self._socket_url = f"ws://127.0.0.1:{door.getsockname()[1]}/ws/v2?device_id=7&service_id={self._service}"
        self._sockets = serve(self._converse, sock=door, close_timeout=0.1)

    def __enter__(self):
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *_):
        self.hang_up()
        self._sockets.shutdown()
        super().__exit__()

    def say(self, text, sender=None, quoting=None, content=None):
        sender = sender or self.person
        message = {
            "message_id": f"om_{next(self._numbers)}",
            "create_time": str(int(self._now() * 1000)),
            "chat_id": f"oc_of_{sender}",
            "chat_type": "p2p",
            "message_type": "post" if content else "text",
            "content": json.dumps(content or {"text": text}),
        } | ({"parent_id": quoting.id} if quoting else {})
        event = {"sender": {"sender_id": {"open_id": sender}, "sender_type": "user"}, "message": message}
        self.receive("im.message.receive_v1", event)
        return event

    def tap(self, value, sender=None):
        context = {"open_message_id": "om_1", "open_chat_id": f"oc_of_{self.person}"}
        event = {"operator": {"open_id": sender or self.person}, "action": {"tag": "button", "value": value}}
        self.receive("card.action.trigger", event | {"token": "c-1", "context": context})

    def forged(self, value):
        return {key: _altered(each) for key, each in value.items()}

    def receive(self, kind, event):
        number = str(next(self._numbers))
        header = {"event_id": f"ev{number}", "event_type": kind, "app_id": self.app_id, "token": ""}
        with self.changed:
            self.unacknowledged[number] = json.dumps({"schema": "2.0", "header": header, "event": event}).encode()
            for connection in self._connections[-1:]:
                self._deliver(connection, number)

    def hang_up(self):
        for connection in list(self._connections):
            connection.close()

    def answer(self, path, fields, headers):
        if path == "/callback/ws/endpoint":
            if (fields["AppID"], fields["AppSecret"]) != (self.app_id, self.secret):
                return 200, {"code": 1000040345, "msg": "app_id or app_secret is invalid"}
            timings = {"ReconnectCount": -1, "ReconnectInterval": 120, "ReconnectNonce": 30, "PingInterval": 120}
            return 200, {"code": 0, "msg": "", "data": {"URL": self._socket_url, "ClientConfig": timings}}
        if path == "/open-apis/auth/v3/tenant_access_token/internal":
            if (fields["app_id"], fields["app_secret"]) != (self.app_id, self.secret):
                return 200, {"code": 10014, "msg": "app secret invalid"}
            return 200, {"code": 0, "msg": "ok", "tenant_access_token": self.token, "expire": 7200}
        if headers.get("Authorization") != f"Bearer {self.token}":
            return 400, {"code": 99991663, "msg": "Invalid access token for authorization."}
        if path != "/open-apis/im/v1/messages" or fields["receive_id_type"] != "chat_id" or len(fields["uuid"]) > 50:
            return 400, {"code": 99992402, "msg": "field validation failed"}
        if fields["uuid"] not in self._uuids:
            self._uuids[fields["uuid"]] = f"om_{next(self._numbers)}"
            self.shown.append(Shown(self._uuids[fields["uuid"]], *self._read(fields), fields["receive_id"]))
        return 200, {"code": 0, "msg": "success", "data": {"message_id": self._uuids[fields["uuid"]]}}

    def _read(self, fields):
        content = json.loads(fields["content"])
        if fields["msg_type"] == "text":
            return content["text"], {}
        assert (fields["msg_type"], content["schema"]) == ("interactive", "2.0")
        elements = content["body"]["elements"]
        texts = [content["header"]["title"]] if "header" in content else []
        texts += [each["text"] for each in elements if each["tag"] == "div"]
        buttons = [button for each in elements for column in each.get("columns", ()) for button in column["elements"]]
        assert {each["tag"] for each in texts} == {"plain_text"}
        values = {each["text"]["content"]: each.get("value") or each["behaviors"][0]["value"] for each in buttons}
        return "\n".join(each["content"] for each in texts), values

    def _deliver(self, connection, number):
        payload = self.unacknowledged[number]
        pieces = [payload[start : start + self._piece] for start in range(0, len(payload), self._piece)]
        for index, piece in enumerate(pieces):
            headers = {"type": "event", "message_id": number, "trace_id": number, "sum": len(pieces), "seq": index}
            with suppress(ConnectionClosed):
                connection.send(self._frame(1, headers, piece))

    def _frame(self, method, headers, payload):
        pairs = [(5, _encoded((1, key.encode()), (2, str(value).encode()))) for key, value in headers.items()]
        return _encoded((1, 0), (2, 0), (3, self._service), (4, method), *pairs, (8, payload), (9, b"log"))

    def _converse(self, connection):
        with self.changed:
            self._connections.append(connection)
            for number in self.unacknowledged:
                self._deliver(connection, number)
        with suppress(ConnectionClosed):
            for content in connection:
                self._hear(connection, list(_decoded(content)))
        self._connections.remove(connection)

    def _hear(self, connection, fields):
        frame, headers = dict(fields), dict(dict(_decoded(value)).values() for key, value in fields if key == 5)
        assert {1, 2, 3, 4} <= frame.keys()
        assert frame[3] == self._service
        if frame[4] == 0 and headers[b"type"] == b"ping":
            self.pings += 1
            connection.send(self._frame(0, {"type": "pong"}, b'{"PingInterval": 90}'))
        elif (response := json.loads(frame[8]))["code"] == 200 and frame[9] == b"log":
            with self.changed:
                if response.get("data"):
                    self.toasts.append(json.loads(base64.b64decode(response["data"]))["toast"]["content"])
                self.unacknowledged.pop(headers[b"message_id"].decode(), None)


class WeChat(_StandIn):
    """`scan` has the statuses that a QR code goes through before it is confirmed."""

    url, secret = "wechat://", "test-ilink-token-83ab"
    person, stranger = "person@im.wechat", "stranger@im.wechat"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.options |= {"secret": self.secret, "paired": self.person}
        self.scan, self.digits, self.messages, self.hold_seconds = [], None, [], 0

    def say(self, text, sender=None, quoted_text=None, item=None):
        item = item or {"type": 1, "text_item": {"text": text}}
        if quoted_text:
            item["ref_msg"] = {"message_item": {"type": 1, "text_item": {"text": quoted_text}}}
        number = 2**62 + next(self._numbers)
        message = {"message_id": number, "from_user_id": sender or self.person, "message_type": 1, "item_list": [item]}
        with self.changed:
            self.messages.append(message | {"create_time_ms": int(self._now() * 1000), "context_token": f"ctx{number}"})
            self.changed.notify_all()

    def answer(self, path, fields, headers):
        method = path.removeprefix("/ilink/bot/")
        assert headers["iLink-App-Id"] == "bot"
        if method == "get_bot_qrcode":
            return 200, {"qrcode": "q1", "qrcode_img_content": f"{self.server}/scan/q1"}
        if method == "get_qrcode_status":
            return 200, self._scanned(fields)
        assert base64.b64decode(headers["X-WECHAT-UIN"]).isdigit()
        assert (headers["AuthorizationType"], "channel_version" in fields["base_info"]) == ("ilink_bot_token", True)
        if headers["Authorization"] != f"Bearer {self.secret}":
            return 200, {"errcode": -14, "errmsg": "session timeout"}
        if method == "getupdates":
            start = int(fields["get_updates_buf"].removeprefix("buf") or 0)
            self.changed.wait_for(lambda: self.messages[start:] or self._is_closing, self.hold_seconds)
            news = self.messages[start : start + 10]
            return 200, {"ret": 0, "msgs": news, "get_updates_buf": f"buf{start + len(news)}" if news else ""}
        message = fields["msg"]
        asked = {(each["from_user_id"], each["context_token"]) for each in self.messages}
        if (message["to_user_id"], message["context_token"]) not in asked:
            return 200, {"ret": -2}
        self.shown.append(Shown(message["client_id"], message["item_list"][0]["text_item"]["text"]))
        return 200, {}

    def _scanned(self, fields):
        if self.scan:
            return {"status": self.scan.pop(0)}
        if fields.get("verify_code") != self.digits:
            return {"status": "need_verifycode"}
        bot = {"bot_token": self.secret, "ilink_bot_id": "bot@im.bot", "baseurl": self.server}
        return {"status": "confirmed", "ilink_user_id": self.person, **bot}
