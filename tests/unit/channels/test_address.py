import pytest

from mindyou.channels.address import make_channel
from mindyou.channels.redaction import redact, scrub
from mindyou.channels.registry import service_of
from mindyou.channels.services.webhook import signature
from mindyou.model.errors import MindyouError

KEY = "k3y" * 11
WECOM = f"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key={KEY}"
DINGTALK = f"https://oapi.dingtalk.com/robot/send?access_token={KEY}"
HOOK = f"https://example.com/hooks/{KEY}"


@pytest.mark.parametrize(
    ("url", "kind", "stored"),
    [
        (WECOM, "wecom", None),
        (DINGTALK, "dingtalk", None),
        (f"https://open.feishu.cn/open-apis/bot/v2/hook/{KEY}", "feishu", None),
        (f"https://open.larksuite.com/open-apis/bot/v2/hook/{KEY}", "feishu", None),
        (HOOK, "webhook", None),
        (f"https://user:{KEY}@example.com/", "webhook", None),
        (f"https://qyapi.weixin.qq.com.example.com/?key={KEY}", "webhook", None),
        (f"https://notntfy.sh/{KEY}", "webhook", None),
        (f"https://sctapi.ftqq.com/SCT{KEY}.send?title=x", "apprise", f"schan://SCT{KEY}"),
        (f"https://12.push.ft07.com/send/sctp12t{KEY}.send", "apprise", f"schan://sctp12t{KEY}"),
        (f"http://www.pushplus.plus/send?token={KEY}&content=x&topic=home", "apprise", f"pushplus://{KEY}?topic=home"),
        (f"https://www.pushplus.plus/send/{KEY}", "apprise", f"pushplus://{KEY}"),
        (f"https://api.telegram.org/bot123456:{KEY}/sendMessage?chat_id=-42", "telegram", f"tgram://123456:{KEY}/-42"),
        (f"https://ntfy.sh/{KEY}", "ntfy", f"ntfys://ntfy.sh/{KEY}"),
        (f"https://api.day.app/{KEY}/推送内容?sound=bell", "apprise", f"barks://api.day.app/{KEY}?sound=bell"),
        (f"mailtos://user:{KEY}@example.com", "apprise", None),
    ],
)
def test_a_vendors_address_gives_its_kind_and_never_shows(url, kind, stored):
    channel = make_channel("手机", f" {url}\n")
    assert (channel.kind, channel.url) == (kind, stored or url)
    assert KEY not in f"{channel} {channel!r} {redact(url)} {redact(channel.url)}"
    assert KEY not in scrub(f"cannot reach {url} or {channel.url}", channel.url)


@pytest.mark.parametrize(
    ("url", "scheme"),
    [
        ("https://hooks.slack.com/services/T0000000A/B0000000B/abcdefghijklmnopqrstuvwx", "slack"),
        (f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}", "discord"),
        (f"https://discordapp.com/api/webhooks/{'1' * 18}/{'a' * 68}", "discord"),
        ("https://sc.ftqq.com/SCT1234abcd.send", "schan"),
    ],
)
def test_a_chat_services_address_is_not_taken_for_a_plain_webhook(url, scheme):
    channel = make_channel("team", url)
    assert (channel.kind, service_of(channel).schemes[0]) == ("apprise", scheme)


def test_a_kind_allows_any_host():
    assert make_channel("relay", HOOK, kind="wecom").kind == "wecom"


def test_a_secret_in_the_address_is_taken_out_with_its_plus_signs():
    channel = make_channel("ding", f"{DINGTALK}&secret=SEC+a%2Fb&x=%20")
    assert (channel.url, channel.secret) == (f"{DINGTALK}&x=%20", "SEC+a/b")
    assert "SEC" not in repr(channel)


@pytest.mark.parametrize(
    ("url", "options", "key"),
    [
        (KEY, {}, "not_an_address"),
        (f"{HOOK}\r\nHost: x", {}, "not_an_address"),
        (f"{HOOK}\ud800", {}, "not_an_address"),
        (f"https:///{KEY}", {}, "not_a_web_address"),
        (f"https://user:{KEY}/x@example.com", {}, "not_a_web_address"),
        (f"https://[{KEY}", {}, "not_a_web_address"),
        (f"https://a..b/{KEY}", {}, "not_a_web_address"),
        (f"ntfy://{KEY}", {"kind": "webhook"}, "not_a_web_address"),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=", {}, "not_a_bot"),
        (f"https://api.telegram.org/bot123456:{KEY}/sendMessage", {}, "incomplete_address"),
        (f"nosuchservice://{KEY}", {}, "unusable_address"),
        (f"pushplus://{KEY}!!", {}, "unusable_address"),
        (HOOK, {"kind": "apprise"}, "unusable_address"),
        (f"wecombot://{KEY}", {}, "use_vendors_address"),
        (WECOM, {"kind": "apprise"}, "use_vendors_address"),
        (HOOK, {"kind": "pigeon"}, "unknown_kind"),
        (f"{HOOK}?secret=one", {"secret": "two"}, "two_secrets"),
        (WECOM, {"secret": KEY}, "takes_no_secret"),
        (HOOK, {"secret": ""}, "bad_secret"),
        (HOOK, {"secret": f"whsec_{KEY}!"}, "bad_secret"),
        (HOOK, {"fallback": "phone"}, "own_fallback"),
        (HOOK, {"fallback": HOOK}, "bad_name"),
        (HOOK, {"daily_quota": 0}, "bad_quota"),
    ],
)
def test_bad_input_is_refused_without_quoting_a_secret(url, options, key):
    with pytest.raises(MindyouError) as refusal:
        make_channel("phone", url, **options)
    assert (refusal.value.code, refusal.value.phrase.key) == ("invalid_argument", f"channels.{key}")
    assert KEY not in refusal.value.explain("en") + refusal.value.explain("zh")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (WECOM, "https://qyapi.weixin.qq.com/***"),
        ("http://me:pw@example.com:8080/x", "http://example.com:8080/***"),
        ("https://me:12/34@example.com", "https://***"),
        (f"schan://{KEY}", "schan://***"),
        (KEY, "***"),
    ],
)
def test_a_list_shows_only_the_scheme_and_a_web_host(url, shown):
    assert redact(url) == shown


def test_scrubbing_masks_every_spelling_and_keeps_the_explanation():
    text = f"invalid webhook url\n{KEY.upper()} a+b/c a%2Bb%2Fc sign=abc%3D"
    assert scrub(text, WECOM, "a+b/c") == "invalid webhook url *** *** *** sign=***"


def test_the_webhook_signature_matches_the_standard_webhooks_example():
    signed = signature(
        "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", b'{"test": 2432232314}'
    )
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


@pytest.mark.parametrize(
    ("url", "options", "kind", "server"),
    [
        ("ntfy://topic", {}, "ntfy", "https://ntfy.sh"),
        ("ntfys://tk_abc@own.example:8443/topic?priority=high", {}, "ntfy", "https://own.example:8443"),
        ("https://own.example/topic", {"replies": True}, "ntfy", "https://own.example"),
        ("https://ntfy.sh/topic", {"api_url": "http://127.0.0.1:9/"}, "ntfy", "http://127.0.0.1:9"),
        ("tgram://bot1:a/-42:7", {}, "telegram", "https://api.telegram.org"),
        ("https://api.telegram.org/bot1:a/getUpdates", {"replies": True}, "telegram", "https://api.telegram.org"),
        ("http://own.example/bot1:a/sendMessage?chat_id=4", {"replies": True}, "telegram", "http://own.example"),
        (
            "https://open.larksuite.com/app/cli_a1/baseinfo",
            {"replies": True, "secret": "s"},
            "feishu-app",
            "https://open.larksuite.com",
        ),
    ],
)
def test_a_bots_address_gives_its_kind_and_server(url, options, kind, server):
    channel = make_channel("phone", url, **options)
    assert (channel.kind, service_of(channel).server(channel)) == (kind, server)


@pytest.mark.parametrize(
    "url", ["ntfy://one/two/three", "ntfy://topic?email=a@example.com", "tgram://1:a/2/3", "tgram://1:a/2?silent=yes"]
)
def test_an_address_that_needs_apprises_options_is_left_to_it_and_takes_no_replies(url):
    assert make_channel("phone", url).kind == "apprise"
    with pytest.raises(MindyouError, match="no options"):
        make_channel("phone", url, replies=True)


@pytest.mark.parametrize(
    ("url", "options", "key"),
    [
        ("https://open.feishu.cn/open-apis/bot/v2/hook/t", {"replies": True}, "cannot_listen"),
        ("https://open.feishu.cn/app/cli_a1", {"replies": True}, "feishu_secret"),
        ("https://open.feishu.cn/app/cli_a1", {"secret": "s"}, "needs_replies"),
        ("https://own.example/hook", {"api_url": "https://own.example"}, "takes_no_api_url"),
        ("ntfy://topic", {"api_url": "https://ann:pw@own.example"}, "bad_api_url"),
        ("ntfy://topic?token=a%0Ab", {"replies": True}, "ntfy_address"),
        ("wechat://", {"replies": True}, "wechat_sign_in"),
    ],
)
def test_what_cannot_take_replies_is_refused_with_the_reason(url, options, key):
    with pytest.raises(MindyouError) as refusal:
        make_channel("phone", url, **options)
    assert refusal.value.phrase.key == f"listeners.{key}"


def test_limits_follow_the_address():
    def limits(url):
        return service_of(make_channel("phone", url)).limits

    assert [limits(url).free_per_day for url in ("https://ntfy.sh/topic", "ntfys://own.example/topic")] == [250, None]
    assert [(20, 60) in limits(url).rates for url in ("tgram://1:a/-42", "tgram://1:a/42")] == [True, False]
