import select
import socket
import struct
from contextlib import closing
from socketserver import StreamRequestHandler

import pytest

from mindyou.channels.proxies import proxy_for
from mindyou.channels.sender import Sender
from tests.support.vendors import Ntfy, WeCom, _Server, closed_port


class SocksHandler(StreamRequestHandler):
    """SOCKS 5 with no sign-in. It connects only to a port of loopback."""

    rbufsize = 0

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        kind = self.rfile.read(4)[3]
        self.rfile.read(4 if kind == 1 else self.rfile.read(1)[0])
        (port,) = struct.unpack(">H", self.rfile.read(2))
        self.server.vendor.connections += 1
        with socket.create_connection(("127.0.0.1", port)) as target:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            other = {self.connection: target, target: self.connection}
            while (ready := select.select(list(other), [], [], 5)[0]) and (data := ready[0].recv(65_536)):
                other[ready[0]].sendall(data)


@pytest.fixture
def socks():
    with _Server(SocksHandler) as server:
        yield server


@pytest.fixture
def sender():
    with closing(Sender()) as sender:
        yield sender


@pytest.mark.parametrize(
    ("vendor", "scheme"), [(WeCom, "socks5"), (WeCom, "socks5h"), (WeCom, "socks"), (Ntfy, "socks5")]
)
def test_a_push_goes_through_a_socks_proxy(push, socks, monkeypatch, vendor, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{socks.port}")
    monkeypatch.setenv("no_proxy", "[::1],fd00::/8,example.com")
    with vendor() as server:
        assert push(server, "hello").status == "accepted"
    assert socks.connections == 1


@pytest.mark.parametrize("scheme", ["socks5", "socks4", "nonsense"])
def test_a_proxy_that_cannot_be_used_is_retried_and_does_not_stop_hosts_that_bypass_it(push, monkeypatch, scheme):
    with closed_port() as port, WeCom() as server:
        monkeypatch.setenv("all_proxy", f"{scheme}://ann:hunter2@127.0.0.1:{port}")
        outcome = push(server, "hello")
        assert outcome.status == "retry" and "hunter2" not in outcome.cause.say("en")
        monkeypatch.setenv("no_proxy", "[::1], fd00::/8, 127.0.0.0/8")
        assert push(server, "hello").status == "accepted"


@pytest.mark.parametrize(
    ("entries", "url", "is_bypassed"),
    [
        ("*", "https://a.example", True),
        ("[::1]", "http://[::1]:80/", True),
        ("::1", "http://[0:0:0:0:0:0:0:1]/", True),
        ("[::1]:81", "http://[::1]/", False),
        ("[::1]:81", "http://[::1]:81/", True),
        ("fd00::/8", "http://[fd12::3]/", True),
        ("fd00::/8,10.0.0.0/8", "https://a.example", False),
        ("192.0.2.0/24", "http://192.0.2.7/", True),
        ("192.0.2.0/24", "http://198.51.100.7/", False),
        (".a.example", "https://a.example", True),
        ("*.A.example", "wss://b.a.example", True),
        ("a.example", "https://ba.example", False),
        ("a.example:8443", "https://a.example", False),
        ("<local>, [, :x, .", "https://a.example", False),
    ],
)
def test_no_proxy_is_read_as_curl_reads_it(monkeypatch, entries, url, is_bypassed):
    monkeypatch.setenv("all_proxy", "127.0.0.1:7890")
    monkeypatch.setenv("no_proxy", entries)
    assert proxy_for(url) == (None if is_bypassed else "http://127.0.0.1:7890")


def test_the_bundle_that_requests_would_trust_is_read(push, monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "missing.pem"))
    with WeCom() as server:
        assert "FileNotFoundError" in push(server, "hello").cause.say("en")
