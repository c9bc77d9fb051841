import pytest

from mindyou.language.cues import may_hold_promise
from mindyou.language.promises import promised


@pytest.mark.parametrize(
    "promise",
    [
        "I'll remind you at 3pm.",
        "Got it, I will ping you tomorrow morning.",
        "I've set a reminder for Friday at 9.",
        "Your reminder is set.",
        "我会在明天九点提醒你。",
        "好的，到时候提醒你。",
        "已经帮你设置好明天的提醒。",
    ],
)
def test_a_promise_is_found_among_other_sentences(promise):
    reply = f"The tests pass.\n{promise} Anything else?"
    assert may_hold_promise(reply)
    assert promised(reply) == promise


@pytest.mark.parametrize(
    "reply",
    [
        "Want me to set a reminder for Friday?",
        "If you like, I'll remind you at 3pm.",
        "I can't remind you later.",
        "I'll remind you that this drops the table.",
        "I added a reminder to the README file.",
        'The button says "I\'ll remind you at 3pm".',
        "```\nI'll remind you at 3pm.\n```",
        "提醒你一下，这会删掉数据。",
        "需要的话我会明天提醒你。",
        "这个应用会每天提醒你喝水。",
    ],
)
def test_an_offer_a_remark_or_a_quotation_is_no_promise(reply):
    assert promised(reply) is None
