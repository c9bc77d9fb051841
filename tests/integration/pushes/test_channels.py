import pytest

from mindyou import MindyouError
from mindyou.engine import channels
from tests.support.commands import mindyou, mindyou_json
from tests.support.vendors import Code, DingTalk, Webhook


def refusal(function, *arguments, **options):
    with pytest.raises(MindyouError) as caught:
        function(*arguments, **options)
    return caught.value.code


@pytest.mark.parametrize("database_url", [None])
def test_a_channel_is_added_tested_listed_and_removed_without_showing_a_secret(post):
    ding = post.serve(DingTalk("SECsigningsecret"))
    runs = [
        mindyou("channel", "add", "ding", ding.url, "--kind", "dingtalk", "--secret", ding.secret, "--default"),
        mindyou("channel", "test", "ding"),
        mindyou("channel", "list"),
        mindyou("channel", "list", "--json"),
        mindyou("channel", "test", ding.url, expect=1),
    ]
    assert len(ding.texts) == 1 and "dingtalk" in runs[2].stdout
    ding.script(Code(310000, f"bad sign for {ding.token}"))
    runs.append(mindyou("channel", "test", "ding", expect=1))
    assert "310000" in runs[-1].stderr
    assert not any(secret in run.stdout + run.stderr for run in runs for secret in (ding.token, ding.secret))
    mindyou("channel", "remove", "ding")
    assert mindyou_json("channel", "list") == []


def test_there_is_one_default_and_no_dangling_fallback(runtime, post):
    post.channel("old", Webhook(), default=True)
    post.channel("new", Webhook(), default=True, fallback="old")
    assert [(each.name, each.default) for each in channels.listing(runtime.scope())] == [("new", True), ("old", False)]
    channels.remove(runtime.scope(), "old")
    assert channels.listing(runtime.scope())[0].fallback is None


def test_mistakes_are_refused_and_change_nothing(runtime, post):
    url, scope = post.channel("hook", Webhook()).url, runtime.scope()
    before = channels.listing(scope)
    assert refusal(channels.add, scope, "hook", url, default=True) == "already_exists"
    assert refusal(channels.add, scope, "other", url, fallback="absent") == "not_found"
    assert refusal(channels.remove, scope, "absent") == "not_found"
    assert refusal(channels.test, runtime.scope("other"), "hook") == "not_found"
    assert channels.listing(scope) == before
    for number in range(channels.MOST_CHANNELS - 1):
        channels.add(scope, f"c{number}", url)
    assert refusal(channels.add, scope, "last", url) == "limit_exceeded"


def test_only_the_local_owner_of_a_local_store_may_push_to_a_private_address(runtime, post):
    url = post.serve(Webhook()).url
    post.configure(allow_private_channels=False)
    assert refusal(channels.add, runtime.scope("other"), "hook", url) == "not_allowed"
    if runtime.db.shared:
        assert refusal(channels.add, runtime.scope(), "hook", url) == "not_allowed"
    else:
        assert channels.add(runtime.scope(), "hook", url).kind == "webhook"


def test_the_guard_also_stops_a_channel_that_was_added_while_it_was_off(runtime, post):
    hook = post.channel("hook", Webhook(), owner="other")
    post.configure(allow_private_channels=False)
    assert refusal(channels.test, runtime.scope("other"), "hook") == "push_failed"
    assert hook.connections == 0
