"""Addresses here are only text: nothing is resolved, and nothing is sent."""

import socket

import pytest

from mindyou.channels.address import make_channel
from mindyou.channels.guard import Guard
from mindyou.model.errors import MindyouError

PUBLIC = "93.184.216.34"
NAMES = {"public.example": [PUBLIC], "inside.example": ["10.0.0.7"], "both.example": [PUBLIC, "::1"]}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("resolved a name"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("connected"))


def resolve(host):
    if host not in NAMES:
        raise socket.gaierror(host)
    return NAMES[host]


def refusal(url):
    with pytest.raises(MindyouError) as raised:
        make_channel("phone", url, guard=Guard(resolve))
    assert raised.value.code == "not_allowed"
    return raised.value.phrase.key


@pytest.mark.parametrize(
    "host",
    [
        *(
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f.1",
            "0177.0.0.1",
            "127.0.0.1.",
            "１２７。０。０。１",
            "%31%32%37.1",
        ),
        *("0", "10.1.2.3", "172.16.0.9", "192.168.1.9", "169.254.7.7", "100.64.0.9", "224.0.0.9", "192.0.0.99"),
        *("[::1]", "[::]", "[fe80::9%25eth0]", "[fd12::9]", "[fec0::9]", "[ff0e::9]", "[::127.0.0.1]"),
        *("[::ffff:127.0.0.1]", "[::ffff:a00:9]", "[64:ff9b::a00:9]", "[2002:a00:9::]"),
        *("localhost", "LOCALHOST.", "a.localhost", "inside.example", "both.example", "public.example@127.0.0.1"),
    ],
)
def test_an_address_that_is_not_public_is_refused_in_any_spelling(host):
    assert refusal(f"http://{host}:8080/hook") == "channels.private_address"


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("json://127.0.0.1/x", "private_address"),
        ("ntfy://inside.example/topic", "private_address"),
        ("mailto://me:pw@public.example?smtp=inside.example", "private_address"),
        *((f"{scheme}://", "local_target") for scheme in ("syslog", "dbus", "gnome", "macosx", "windows")),
        ("rsyslog://public.example", "local_target"),
        ("mqtt://public.example/topic", "local_target"),
        ("tgram://123456:abcdef/42?TEMPLATE=notes.json", "file_option"),
        ("mailto://me:pw@public.example?pgp%70ub=key.asc", "file_option"),
        ("fcm://project/device?keyfile=key.json", "file_option"),
    ],
)
def test_apprise_cannot_reach_the_machine_its_network_or_its_files(url, key):
    assert refusal(url) == f"channels.{key}"


@pytest.mark.parametrize(
    "url",
    [
        "https://public.example/hook",
        "https://unresolved.example/hook",
        f"https://[::ffff:{PUBLIC}]/hook",
        "ntfys://public.example/topic",
        "mailtos://me:pw@public.example",
    ],
)
def test_a_public_address_is_allowed(url):
    assert make_channel("phone", url, guard=Guard(resolve)).url == url


@pytest.mark.parametrize("url", ["schan://SCT123abc", "tgram://2130706433:abcdef/42", "ntfy://topic"])
def test_a_token_is_never_taken_for_a_host(url):
    assert make_channel("phone", url, guard=Guard(lambda host: pytest.fail(f"resolved {host}"))).url == url
