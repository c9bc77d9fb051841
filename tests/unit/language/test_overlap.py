import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindyou.language.overlap import is_about, mentions, same_errand


@pytest.mark.parametrize(
    ("reply", "reminder", "expected"),
    [
        ("早！今天记得打个电话给李总。", "给李总打电话", True),
        ("先把药吃了吧", "吃药", True),
        ("测试都通过了。", "给李总打电话", False),
        ("By the way, you were calling your dentist today.", "call the dentist", True),
        ("The call to parse() fails.", "call the dentist", False),
        ("别忘了 review 那个 PR", "review PR", True),
        ("I dropped the flag and pushed.", "drop the flag", True),
        ("🎂 today", "🎂", True),
        ("别忘了今天给李总去个电话", "给李总打电话", True),
        ("报告今天要交", "交报告", True),
        ("记得给李总打电话", "给王总打电话", False),
        ("测试报告显示全部通过", "交报告", False),
        ("Don't forget to email Bob the invoice.", "email Sam the invoice", False),
    ],
)
def test_a_reply_mentions_a_reminder_when_it_holds_enough_to_tell_it_from_another(reply, reminder, expected):
    assert mentions(reply, reminder) is expected


@pytest.mark.parametrize(
    ("prompt", "reminder", "expected"),
    [
        ("李总的号码是多少", "给李总打电话", True),
        ("写", "写周报", True),
        ("帮我改一下登录页", "给李总打电话", False),
        ("what's the dentist's number", "call the dentist about the crown", True),
        ("fix the tests", "call the dentist", False),
        ("called the API", "call the dentist", False),
    ],
)
def test_one_shared_word_keeps_the_subject(prompt, reminder, expected):
    assert is_about(prompt, reminder) is expected


def test_errands_are_the_same_only_up_to_case_spacing_and_punctuation():
    assert same_errand("Call  Mom!", "call mom")
    assert same_errand("看ＰＲ。", "看 PR")
    assert not same_errand("给李总打电话", "给王总打电话")
    assert not same_errand("改3.2节", "改32节")
    assert not same_errand("🎂", "💊")


@given(st.text(), st.text(min_size=1).filter(str.strip))
def test_a_reply_that_quotes_a_reminder_mentions_it_and_is_about_it(before, reminder):
    assert mentions(f"{before} {reminder}", reminder)
    assert is_about(f"{before} {reminder}", reminder)
