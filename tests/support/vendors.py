"""Loopback servers that answer as the push services and Open-Meteo document. They share no code with mindyou.

    with WeCom() as wecom:
        wecom.script(Normal(), Status(503), Code(45009), Hang())   # the next four answers; normal ones follow
        ...                                                        # push to wecom.url, as kind wecom.kind
        wecom.texts                                                # what its users would have seen

`requests` holds everything that arrived, `delivered` what the service took.
"""

import base64
import email
import email.policy
import hashlib
import hmac
import json
import socket
import threading
import time
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit


class Normal:
    """Answer as the service would."""


class Hang:
    """Take the message, and never answer."""


class Drop:
    """Take the message, and close the connection."""


@dataclass
class Status:
    """Refuse with an HTTP status or an SMTP reply code."""

    status: int
    retry_after: object = None
    body: bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Code:
    """Refuse with HTTP 200 and a code in the body."""

    code: int
    words: str = "scripted refusal"


@dataclass
class Received:
    path: str
    query: dict
    headers: dict
    body: bytes
    at: float = field(default_factory=time.time)

    @property
    def json(self):
        return json.loads(self.body)


@contextmanager
def closed_port():
    """A port of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


class _Listener(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256


class _Server:
    secret = None

    def __init__(self, handler):
        self.requests, self.delivered = [], []
        self.closing = threading.Event()
        self.connections = 0
        self._script, self._standing = deque(), Normal()
        self._changed = threading.Condition()
        self._listener = _Listener(("127.0.0.1", 0), handler)
        self._listener.vendor = self
        self.port = self._listener.server_address[1]

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._listener.shutdown()
        self._listener.server_close()

    @property
    def texts(self):
        return [self.text_of(each) for each in self.delivered]

    def script(self, *answers):
        self._script.extend(answers)

    def always(self, answer):
        """What to answer once the script has run out."""
        self._standing = answer

    def wait_for(self, count, timeout=20):
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.delivered) >= count, timeout)
        assert arrived, f"{len(self.delivered)} of {count} messages arrived"

    def receive(self, request):
        with self._changed:
            self.requests.append(request)
            return self._script.popleft() if self._script else self._standing

    def deliver(self, request):
        with self._changed:
            self.delivered.append(request)
            self._changed.notify_all()


class _HttpHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.vendor.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        vendor, address = self.server.vendor, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:  # The sender died mid-request.
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(address.path, dict(parse_qsl(address.query)), headers, body)
        scripted = vendor.receive(request)
        answer = scripted if isinstance(scripted, Status | Code) else vendor.objection(request)
        if answer is None:
            vendor.deliver(request)
            answer = Status(200, body=json.dumps(vendor.success(request)).encode())
        if isinstance(scripted, Hang):
            vendor.closing.wait()
        if isinstance(scripted, Hang | Drop):
            self.close_connection = True
        elif isinstance(answer, Code):
            self.reply(Status(200, body=json.dumps(vendor.coded(answer)).encode()))
        else:
            self.reply(answer)

    do_GET = do_POST

    def reply(self, answer):
        self.send_response(answer.status)
        wait = {} if answer.retry_after is None else {"Retry-After": answer.retry_after}
        usual = {"Content-Type": "application/json", "Content-Length": len(answer.body)}
        for name, value in (usual | wait | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *_):
        pass


class _HttpServer(_Server):
    path = ""

    def __init__(self, secret=None):
        super().__init__(_HttpHandler)
        self.secret = secret
        self.url = f"http://127.0.0.1:{self.port}{self.path}"

    def objection(self, request):
        return None

    def coded(self, answer):
        return {"code": answer.code, "msg": answer.words}

    def success(self, request):
        return self.coded(Code(0, "ok"))


def _signed(key, message):
    return base64.b64encode(hmac.new(key, message, hashlib.sha256).digest()).decode()


def _is_recent(timestamp, seconds, per_second=1):
    return str(timestamp).isdigit() and abs(int(timestamp) / per_second - time.time()) <= seconds


class WeCom(_HttpServer):
    kind, token = "wecom", "0b5e7c1a-test-wecom-key"
    path = f"/cgi-bin/webhook/send?key={token}"

    def coded(self, answer):
        return {"errcode": answer.code, "errmsg": answer.words}

    def text_of(self, request):
        return request.json["text"]["content"]

    def objection(self, request):
        if request.query.get("key") != self.token:
            return Code(93000, "invalid webhook url")
        if request.json.get("msgtype") != "text":
            return Code(40008, "invalid message type")
        if not self.text_of(request):
            return Code(44004, "empty content")
        if len(self.text_of(request).encode()) > 2048:
            return Code(40058, "text.content exceed max length 2048")
        return None


class DingTalk(_HttpServer):
    kind, token = "dingtalk", "9f3a1c7e5b2dtestdingtalktoken"
    path = f"/robot/send?access_token={token}"
    coded, text_of = WeCom.coded, WeCom.text_of

    def objection(self, request):
        if request.query.get("access_token") != self.token:
            return Code(400101, "access_token does not exist")
        if len(request.body) > 20_000:
            return Code(460101, "message too long")
        if self.secret:
            timestamp = request.query.get("timestamp")
            if not _is_recent(timestamp, 3600, per_second=1000):
                return Code(310000, "invalid timestamp")
            if request.query.get("sign") != _signed(self.secret.encode(), f"{timestamp}\n{self.secret}".encode()):
                return Code(310000, "sign not match")
        return None if request.json.get("msgtype") == "text" else Code(400105, "unsupported message type")


class Feishu(_HttpServer):
    kind, token = "feishu", "7d2c9e4f-test-feishu-token"
    path = f"/open-apis/bot/v2/hook/{token}"

    def text_of(self, request):
        return request.json["content"]["text"]

    def objection(self, request):
        if request.path != self.path:
            return Code(19001, "incoming webhook access token invalid")
        if len(request.body) > 20_000 or request.json.get("msg_type") != "text":
            return Status(400, body=b'{"code":9499,"msg":"Bad Request","data":{}}')
        timestamp, sign = request.json.get("timestamp"), request.json.get("sign")
        if self.secret and not (
            _is_recent(timestamp, 3600) and sign == _signed(f"{timestamp}\n{self.secret}".encode(), b"")
        ):
            return Code(19021, "sign match fail or timestamp is not within one hour from current time")
        return None


class Webhook(_HttpServer):
    """A Standard Webhooks receiver."""

    kind, token = "webhook", "5a8b3e-test-webhook-path"
    path = f"/hooks/{token}"

    def text_of(self, request):
        return request.json["text"]

    def objection(self, request):
        if not self.secret:
            return None
        key = base64.b64decode(self.secret[6:]) if self.secret.startswith("whsec_") else self.secret.encode()
        identifier, timestamp = request.headers.get("webhook-id"), request.headers.get("webhook-timestamp")
        expected = "v1," + _signed(key, f"{identifier}.{timestamp}.".encode() + request.body)
        is_valid = _is_recent(timestamp, 300) and expected in request.headers.get("webhook-signature", "").split()
        return None if is_valid else Status(401)


class Ntfy(_HttpServer):
    """An ntfy server, reached through Apprise."""

    kind, token = "apprise", "test-ntfy-topic-4c1d"

    def __init__(self):
        super().__init__()
        self.url = f"ntfy://127.0.0.1:{self.port}/{self.token}"

    def text_of(self, request):
        return f"{request.json.get('title', '')}\n{request.json['message']}"

    def objection(self, request):
        if request.path != "/" or len(request.json["message"].encode()) > 4096:
            return Status(413, body=b'{"code":41303,"http":413,"error":"JSON body too large"}')
        return None


class Receiver(_HttpServer):
    """Takes any request and answers `body`. It stands in for a service whose address Apprise fixes."""

    def __init__(self, body):
        super().__init__()
        self.body = body

    def success(self, request):
        return self.body


class OpenMeteo(_HttpServer):
    """Geocoding and forecasts at one `url`. It knows Shanghai; `today` is its forecast for any day."""

    def __init__(self):
        super().__init__()
        self.places = {}
        """More results, by the name and the language that are asked for."""
        self.today = {
            "weather_code": 61,
            "temperature_2m_min": 3.4,
            "temperature_2m_max": 9.6,
            "precipitation_probability_max": 80,
        }

    def objection(self, request):
        needed = {"/v1/search": {"name"}, "/v1/forecast": {"latitude", "longitude", "daily", "timezone"}}
        if request.path in needed and needed[request.path] <= request.query.keys():
            return None
        return Status(400, body=b'{"error":true,"reason":"bad request"}')

    def success(self, request):
        if request.path == "/v1/forecast":
            values = {name: [self.today[name]] for name in request.query["daily"].split(",")}
            return {"daily": {"time": [request.query.get("start_date")], **values}}
        if (places := self.places.get((request.query["name"], request.query.get("language")))) is not None:
            return {"results": places[: int(request.query.get("count", 10))]}
        if request.query["name"] not in ("Shanghai", "上海"):
            return {"generationtime_ms": 0.5}
        name, country = ("上海", "中国") if request.query.get("language") == "zh" else ("Shanghai", "China")
        return {"results": [{"name": name, "latitude": 31.22, "longitude": 121.46, "country": country}]}


class _SmtpHandler(StreamRequestHandler):
    def handle(self):
        self.server.vendor.connections += 1
        recipients = []
        self.reply(220)
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"RCPT":
                recipients.append(line.decode().partition("<")[2].partition(">")[0])
            if verb != b"DATA":
                self.reply(221 if verb == b"QUIT" else 250)
            elif not self.take_message(recipients):
                return

    def take_message(self, recipients):
        vendor, body = self.server.vendor, b""
        self.reply(354)
        while (line := self.rfile.readline()) != b".\r\n":
            if not line:
                return False
            body += line.removeprefix(b".")
        mail = email.message_from_bytes(body, policy=email.policy.default)
        mail.recipients = recipients
        scripted = vendor.receive(mail)
        if not isinstance(scripted, Status):
            vendor.deliver(mail)
        if isinstance(scripted, Hang):
            vendor.closing.wait()
        if isinstance(scripted, Hang | Drop):
            return False
        self.reply(scripted.status if isinstance(scripted, Status) else 250)
        return True

    def reply(self, code):
        self.wfile.write(f"{code} loopback\r\n".encode())


class Smtp(_Server):
    """A mail server, reached through Apprise. It records `EmailMessage`s, each with its envelope's `recipients`."""

    kind = "apprise"

    def __init__(self):
        super().__init__(_SmtpHandler)
        self.url = f"mailto://127.0.0.1:{self.port}?from=mindyou@example.com&to=owner@example.com"

    def text_of(self, mail):
        return f"{mail['Subject']}\n{mail.get_body().get_content()}"
