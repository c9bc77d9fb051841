"""A reading is sure only on evidence, and an appeal is passed over only on evidence."""

import pytest

from mindyou import understand
from mindyou.language.cues import may_hold_request
from tests.unit.language.test_silent_errors import NOW, described, sure


@pytest.mark.parametrize(
    "message",
    [
        "I travel Tuesdays. Remind me daily at 7 to feed the fish",
        "remind me every day at 8 to run. The gym shuts for repairs",
        "每天8点提醒我跑步，周二歇着",
        "每天8点提醒我跑步，20号起就不用了",
        "set a recurring reminder for the first Monday of the month at 9 to pay rent",
        "remind me to journal at 9 daily through the 15th",
        "set a reminder for the vet (Feb 2, 3pm) and one for the bank (Feb 5, 9am)",
        "提醒我明天交电费和后天交水费",
        "提醒我买牛奶，路过超市那会儿",
        "remind me tmrw 9 abt the invoice",
        "remind me to rent Ten Years Later at 6pm",
    ],
)
def test_a_reading_is_unsure_while_words_near_it_could_change_its_time(message):
    read = understand(message, now=NOW)
    assert read.requests
    assert read.unsure


@pytest.mark.parametrize(
    "message",
    [
        "if the server goes down overnight, call me",
        "give me a ring when the parcel lands",
        "I'd like to hear when the vendor ships the patch",
        "next time I open the docs repo, bring up the broken badge",
        "have me check the oven in 20 minutes",
        "服务恢复后告知我",
        "等对方回邮件了你跟我说下",
        "一下雪就喊我",
        "进 blog 仓库提醒我更新主题",
    ],
)
def test_an_appeal_that_gives_no_reading_is_reported(message):
    assert understand(message, now=NOW).unsure


@pytest.mark.parametrize(
    "message",
    [
        "tell me when I should use a mutex",
        "let me know when you have a plan",
        "when is my passport reminder",
        "make me a landing page before I go to lunch",
        "有问题跟我说",
        "房东催我月底前交租，帮我回一句",
        "这首歌总提醒我想起大学的时候",
        "提醒邮件每天九点发，改成十点",
    ],
)
def test_an_appeal_is_passed_over_when_it_is_shown_to_be_other_talk(message):
    assert sure(message) == []


@pytest.mark.parametrize(
    "message",
    [
        "remind me to buy milk, we ran out",
        "fix the header. also remind me to buy milk",
        "remind me every morning at 7 to stretch. My back is killing me.",
        "remind me tomorrow at 9 to call the bank, they close at noon",
        "remind me at 5 to read the daily report",
        "明天上午十点提醒我退掉周五的票",
    ],
)
def test_a_remark_an_order_or_the_errands_own_time_leaves_a_reading_sure(message):
    assert len(sure(message)) == 1


@pytest.mark.parametrize("typed", ["remnid", "emind", "rremind", "remibd", "Remindd", "ermind", "remin"])
def test_remind_may_be_one_slip_of_the_keys_away(typed):
    (request,) = sure(f"{typed} me at 3pm to call Jo")
    assert described(request) == "call Jo: 01-04 15:00"


def test_a_word_that_only_ends_like_remind_does_not_pass_the_gate():
    assert not may_hold_request("find me the commit that removed it")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("remind me to email Sam at 2pm and tomorrow at 9am", ["email Sam: 01-04 14:00, 01-05 09:00"]),
        ("remind me at 2pm and 5pm tomorrow to email Sam", ["email Sam: 01-05 14:00, 01-05 17:00"]),
        ("每年5月1日和10月1日早上9点提醒我换滤芯", ["换滤芯: 05-01 09:00, 10-01 09:00, 05-01 09:00"]),
        ("工作日七点周末九点叫我起床", ["起床: 01-05 07:00, 01-06 07:00, 01-07 07:00"]),
        ("下午3点提醒我一句，窗户没关", ["窗户没关: 01-04 15:00"]),
        (
            "friday remind me at 8am to pack, at 1pm to eat, and at 5pm to leave",
            ["pack: 01-08 08:00", "eat: 01-08 13:00", "leave: 01-08 17:00"],
        ),
    ],
)
def test_a_day_or_a_repeat_is_shared_only_by_the_times_that_it_governs(message, expected):
    assert list(map(described, sure(message))) == expected


def test_nagging_with_no_pace_is_every_half_hour():
    (request,) = sure("remind me to take my pill at 9pm and keep nagging until I do")
    assert (described(request), request.nag) == ("take my pill: 01-04 21:00", 1800)
