"""Servers on free loopback ports: a real `mindyou serve`, or the same application on a test's own clock."""

import contextlib
import json
import re
import subprocess
import tempfile
import threading
from pathlib import Path

import httpx

from mindyou.engine.server import tokens
from mindyou.web import access, server
from tests.support import commands


class _Clients:
    """`url` is the base address, and `token(owner)` makes a token."""

    def __init__(self, url, token):
        self.url = url
        self.token = token
        self._open = contextlib.ExitStack()

    def client(self, path="", **options):
        client = httpx.Client(base_url=self.url + path, timeout=30, trust_env=False, verify=False, **options)
        self._open.callback(client.close)
        return client

    def api(self, owner="local"):
        """Paths are relative to /api/v1."""
        return self.client("/api/v1", headers={"Authorization": f"Bearer {self.token(owner)}"})

    def browser(self, owner="local"):
        """Signed in by the form, and sending the Origin that a browser would."""
        browser = self.client(headers={"Origin": self.url})
        assert browser.post("/sign-in", data={"token": self.token(owner)}).headers["location"] == "/"
        return browser


@contextlib.contextmanager
def serving(*arguments, env=None):
    """A real process. It also has `sign_in_url`, `process`, and `output()` for all that it has printed."""
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "output"), "w") as sink:
        process = commands.start("serve", "--port", 0, *arguments, env=env, stdout=sink, stderr=subprocess.STDOUT)
        try:
            printed = _printed_address(process, log)
            running = _Clients(
                printed[1], lambda owner: commands.mindyou("token", "create", owner, env=env).stdout[:-1]
            )
            running.sign_in_url, running.process, running.output = printed[0], process, log.read_text
            with running._open:
                yield running
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


@contextlib.contextmanager
def serving_here(runtime, public_urls=()):
    """In a thread of this process, with no worker. It also has `sign_in_url`, `site` and `app`."""
    with server.listen("127.0.0.1", 0) as listener:
        site, ready = server.site_at(runtime, listener, public_urls), threading.Event()
        instance = server.Server(site, ready.set)
        thread = threading.Thread(target=instance.run, args=([listener],), daemon=True)
        thread.start()
        try:
            assert ready.wait(60)
            running = _Clients(site.url, lambda owner: tokens.create(runtime.scope(owner))[1])
            running.sign_in_url, running.site, running.app = access.sign_in_address(site), site, instance.config.app
            with running._open:
                yield running
        finally:
            instance.should_exit = True
            thread.join(30)


def _printed_address(process, log):
    for _ in range(1200):
        if found := re.search(r"(http://[\d.]+:\d+)(/enter\?key=\w+)?(?=\s)", log.read_text()):
            return found
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
            break
    raise AssertionError(f"serve did not start:\n{log.read_text()}")


def refusal(response):
    """The status, code and field of a refusal, once its shape has been checked."""
    error = response.json()["error"]
    assert set(error) == {"code", "message", "field"} and error["message"]
    return response.status_code, error["code"], error["field"]


@contextlib.contextmanager
def streamed(api, **parameters):
    """The deliveries on the stream, as they come."""
    with api.stream("GET", "/deliveries/stream", params=parameters) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        yield (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def call_tool(api, name, arguments, conversation=None):
    """The JSON result of one MCP call with this client's token."""
    named = {} if conversation is None else {"Mindyou-Conversation": conversation.encode()}
    response = api.post(
        api.base_url.join("/mcp"),
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
        headers={"Accept": "application/json, text/event-stream", **named},
    )
    assert response.status_code == 200, response.text
    return json.loads(response.json()["result"]["content"][0]["text"])
