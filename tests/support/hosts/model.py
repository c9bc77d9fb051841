"""A model on loopback that gives the replies a test has queued and records what it is sent.

with ScriptedModel() as model:
    model.script(Call("schedule_create", prompt="Stretch", after_seconds=2), "I will remind you.")
    ...  # point a client at model.url + "/v1"
    request = model.wait_for("Stretch", role="user")
"""

import contextlib
import json
import re
import socket
import threading
import time
import traceback
import uuid
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.hosts.request import Request
from tests.support.hosts.script import Call, Held
from tests.support.hosts.waiting import PATIENCE, wait_until
from tests.support.hosts.wire import anthropic_messages, gemini_content, openai_chat, openai_responses
from tests.support.hosts.wire.values import Answer, document

WIRES = (anthropic_messages, gemini_content, openai_chat, openai_responses)
UNSCRIPTED_REPLY = "Noted."


class ScriptedModel:
    def __init__(self, listener=None, turns_offer_tools=False):
        """Hosts also ask for titles and summaries, without tools. `turns_offer_tools` keeps those off the script."""
        self.requests = []
        self._turns_offer_tools = turns_offer_tools
        self._replies = deque()
        self._held = []
        self._pauses = {}
        self._faults = []
        self._lock = threading.Lock()
        self._server = _Server(listener or socket.create_server(("127.0.0.1", 0)), self)
        self.url = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, kind, error, trace):
        for held in self._held:
            held.release()
        self._server.shutdown()
        self._server.server_close()
        if error is None:
            self._raise_faults()

    def script(self, *replies):
        """Queue replies, one for each request. When none is left the model says UNSCRIPTED_REPLY."""
        self._held += [reply for reply in replies if isinstance(reply, Held)]
        self._replies.extend(replies)

    @property
    def latest(self):
        return self.requests[-1]

    def find(self, text, role=None, after=None):
        """The first request that holds the text. With `after`, the first later request in which the text is new."""
        self._raise_faults()
        candidates = self.requests[after.number if after else 0 :]
        return next((request for request in candidates if request.count(text, role, only_new=bool(after))), None)

    def wait_for(self, text, role=None, after=None, timeout=PATIENCE):
        """Wait until `find` finds a request."""
        __tracebackhide__ = True
        return wait_until(
            lambda: self.find(text, role, after), f"{text!r} to reach the model", self.transcript, timeout
        )

    @contextlib.contextmanager
    def paused_at(self, prompt):
        """Within the block, a request that brings this prompt is recorded but not yet answered."""
        self._pauses[prompt] = over = threading.Event()
        try:
            yield
        finally:
            del self._pauses[prompt]
            over.set()

    def transcript(self):
        requests = [repr(request) for request in self.requests] or ["The model has had no request."]
        return "\n".join([*requests, f"Replies left: {list(self._replies)}", *self._faults])

    def respond(self, path, body):
        """The HTTP response to a request, or None if no model API has that path."""
        if re.search(r"count_?tokens$", path, re.IGNORECASE):
            return document({"input_tokens": 1, "totalTokens": 1})
        wire = next((wire for wire in WIRES if re.search(wire.PATH, path)), None)
        if wire is None:
            return None
        try:
            return wire.respond(path, body, self._answer(wire, body))
        except Exception:
            self._faults.append(traceback.format_exc())
            return None

    def _answer(self, wire, body):
        identity, tools = uuid.uuid4().hex, wire.tools(body)
        if self._turns_offer_tools and not tools:
            return Answer(identity, UNSCRIPTED_REPLY)
        messages = [message for message in wire.messages(body) if message.text]
        with self._lock:
            reply = self._replies.popleft() if self._replies else UNSCRIPTED_REPLY
            request = Request(len(self.requests) + 1, time.time(), messages, tools, body)
            self.requests.append(request)
        for prompt, over in self._pauses.copy().items():
            if request.count(prompt, "user", only_new=True):
                over.wait()
        if isinstance(reply, Held):
            reply = reply.hold(request)
        if not isinstance(reply, Call):
            return Answer(identity, reply)
        if tool := reply.choose(tools):
            return Answer(identity, tool=tool, arguments=reply.arguments)
        self._faults.append(f"{reply!r} matches none of the tools offered: {[tool.name for tool in tools]}")
        return Answer(identity, UNSCRIPTED_REPLY)

    def _raise_faults(self):
        if self._faults:
            raise AssertionError("The scripted model could not follow its script.\n" + "\n".join(self._faults))


class _Server(ThreadingHTTPServer):
    def __init__(self, listener, model):
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.model = model


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        # A host that is interrupted or killed hangs up in mid-request.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self.send_error(404)

    do_HEAD = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        response = self.server.model.respond(urlsplit(self.path).path, body)
        if response is None:
            self.send_error(404)
            return
        payload = response.body.encode()
        self.send_response(200)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *arguments):
        pass
