import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindyou.language.cues import may_hold_reply, may_hold_request, may_hold_todo
from mindyou.language.detect import detect, split_time, understand
from mindyou.language.detect.marks import has_mark

NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
PIECES = (
    "提醒我", "提醒", "叫我", "到时候说一声", "设个", "的", "记得", "別忘了", "要", "去银行", "明天", "下午3点",
    "提前十分钟", "每天", "有空", "不用", "为", "，", "。", "：", "（", "）", "“", "”", "İ",
    "remind me ", "remind ", "set a reminder ", "reminder", "ping me ", "tell me ", "I need to ", "don't forget ",
    "to ", "call Al ", "about ", "of ", "when ", "and ", "for ", "tomorrow ", "at 5pm ", "in 10 ", "later ",
    "an hour before ", "please ", "again ", ", ", ". ", ": ",
    "before I commit ", "next time ", "auth.py ", "when the build ends ", "except ", "on weekends ", "every day ",
    "or ", "until I do ", "提交前", "下次", "改完", "周末", "不用", "除了", "和", "遇节假日顺延", "三件事",
    "; ", "\x01",
    "(", ")", "'", '"', "`", "\n", " ",
)  # fmt: skip
MESSAGES = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join)


@settings(max_examples=600)
@given(MESSAGES)
def test_no_text_crashes_detection_or_slips_past_the_gate(message):
    read = understand(message, now=NOW)
    assert may_hold_request(message) or not (read.requests or read.unsure)
    assert not has_mark("".join([*read.unsure, *(f"{each.action}{each.time_text}" for each in read.requests)]))


@settings(max_examples=300)
@given(MESSAGES.filter(str.strip))
def test_any_text_splits_into_an_action(text):
    assert split_time(text, now=NOW).action


@given(MESSAGES, MESSAGES)
def test_a_password_never_comes_out(before, after):
    assert "Zq9x7Kp" not in repr(detect(f"{before} 密码是Zq9x7Kp {after}", now=NOW))


@pytest.mark.parametrize(
    "unit", ["提醒我", "remind me ", "明天要去", "“", " 'a", "<a></b>", "password: ", "1", "a:", "，", "\n"]
)
def test_a_long_run_of_one_thing_does_not_stall_detection(unit):
    assert len(detect("明天提醒我开会。\n" + unit * (200_000 // len(unit)), now=NOW)) in (1, 2)


@pytest.mark.parametrize(
    "prompt",
    [
        "fix the login bug today",
        "I need to refactor the parser today",
        "remember to run the tests",
        "tell me how the cache works",
        "今天要把登录页改完",
        "记得加单元测试",
        "把超时改成5分钟",
    ],
)
def test_ordinary_prompts_stop_at_the_gate(prompt):
    assert not may_hold_request(prompt)
    assert not may_hold_todo(prompt)


@pytest.mark.parametrize("prompt", ["I just need you to make this change", "把颜色改成红色", "又报错了，再看看"])
def test_a_plain_work_order_is_no_possible_reply(prompt):
    assert not may_hold_reply(prompt)


def loaded_by(statement):
    code = f"import sys; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    return set(subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split())


def test_the_gates_import_nothing():
    added = loaded_by("import mindyou.language.cues") - loaded_by("import mindyou")
    assert added == {"mindyou.language", "mindyou.language.cues"}


@pytest.mark.parametrize(
    ("message", "used", "unused"), [("明天提醒我开会", "zh", "en"), ("remind me to eat", "en", "zh")]
)
def test_only_the_language_typed_is_loaded(message, used, unused):
    now = "__import__('datetime').datetime.fromisoformat('2027-01-04T10:00Z')"
    modules = loaded_by(f"import mindyou; mindyou.detect({message!a}, now={now})")
    assert f"mindyou.language.detect.{used}" in modules
    assert f"mindyou.language.detect.{unused}" not in modules
