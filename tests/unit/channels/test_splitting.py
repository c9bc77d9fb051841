import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindyou.channels.escape import markdown, plain
from mindyou.channels.registry import service_of
from mindyou.channels.splitting import split
from mindyou.model.channel import Channel, Message

WECOM = Channel("phone", "wecom", "https://example.com/")
SERVERCHAN = Channel("phone", "apprise", "schan://key")
CHANNELS = [WECOM, SERVERCHAN, WECOM._replace(kind="feishu")] + [
    Channel("phone", "apprise", url) for url in ("ntfy://topic", "pushplus://token", "tgram://1:a/2")
]
ITEM = st.builds(
    lambda words, times: "".join(words) * times,
    st.lists(st.sampled_from(["汉", "😀", "a", " ", "\n", '"', "\\", "*", "@all", "<b>", "]("]), max_size=6),
    st.sampled_from([1, 30, 2000]),
)


@settings(max_examples=60)
@given(st.sampled_from(CHANNELS), st.text("题a😀", max_size=20), st.lists(ITEM, max_size=6))
def test_every_part_fits_and_nothing_is_lost(channel, title, items):
    service = service_of(channel)
    parts = split(channel, Message("d1", title, tuple(items)))
    assert all(service.limits.weigh(service.layout.text(part)) <= service.limits.size for part in parts)
    assert "".join(item for part in parts for item in part.items) == "".join(items)
    assert len({part.id for part in parts}) == len(parts)


def test_a_title_too_long_for_the_service_is_repeated_whole_in_the_body():
    [part] = split(SERVERCHAN, Message("d1", "题" * 40, ("text",)))
    assert len(part.heading) <= 32
    assert part.items == ("题" * 40, "text")


def test_a_cut_cannot_make_a_mention():
    for padding in range(2020, 2040):
        parts = split(WECOM, Message("d1", "t", ("x" * padding + "@allyyyyyyyyyyyyyyy",)))
        assert not any(service_of(WECOM).layout.text(part).endswith("@all") for part in parts)


def test_a_lone_surrogate_does_not_stop_a_push():
    assert split(WECOM, Message("d1", "t", ("a\ud800",)))[0].items == ("a\ufffd",)


@pytest.mark.parametrize(
    "text", ["mail bob@allianz.example", "1 < 2 > 0", "https://example.com/@me?a_b=[1]", "⭐ 交报告"]
)
def test_ordinary_text_is_left_alone(text):
    assert plain(text) == text


def test_a_control_character_cannot_hide_a_mention():
    assert plain("@\x07all <\x07b>") == "＠all ＜b>"


def test_markdown_is_escaped():
    assert markdown("# *a* ![x](y)\n---") == "\\# \\*a\\* !\\[x\\] (y)\n\\---"
