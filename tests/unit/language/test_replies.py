import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindyou.language.replies import Reply, read_reply

ANSWERS = {
    ("done", ""): [
        "打完了", "搞定了", "搞定", "好的，已经处理了", "好的，打完了", "已完成", "嗯 弄好了👍", "交了",
        "打完了，继续改代码吧", "done", "Done!", "did it", "ok, all done, thanks", "I've done that", "that's done",
        "already did", "all set", "Done. Now fix the login bug.",
    ],
    ("done", "报告"): ["报告交了", "报告已经交了"],
    ("done", "周报写"): ["周报写完了"],
    ("done", "the report"): ["the report is done", "I finished the report"],
    ("done", "called the dentist"): ["I just called the dentist"],
    ("cancel", ""): ["别提醒了", "不用了", "不用再提醒我了", "取消吧", "stop that", "Cancel it", "stop reminding me"],
    ("cancel", "报告 交"): ["报告不用交了"],
    ("cancel", "交报告"): ["取消交报告的提醒", "删除提醒交报告"],
    ("cancel", "the dentist"): ["never mind the dentist", "cancel the dentist reminder"],
    ("change", ""): ["改到十一点", "晚点再说", "推迟半小时", "snooze that", "make it 11", "not now"],
    ("change", "会议"): ["把会议改到明天", "会议推迟一小时"],
    ("change", "the call"): ["move the call to tomorrow"],
}  # fmt: skip


@pytest.mark.parametrize(("text", "reply"), [(text, reply) for reply, texts in ANSWERS.items() for text in texts])
def test_an_answer_is_read_with_its_subject(text, reply):
    assert read_reply(text) == Reply(*reply)


@pytest.mark.parametrize(
    "text",
    [
        "还没打完", "打完了吗", "搞定了？", "快做完了", "做完了告诉我", "做完了，再跑一下测试", "打了，但是没人接",
        "忘记打了", "好了，继续", "把颜色改成红色", "done?", "not done", "I'm not done yet",
        "when you're done, run tests", "almost done", "well done", "did it work", "is it done", "are we done",
        "get it done", "done, but not the call", "move the file to src", "> done", "done: 3", "完成：3", "set", "",
        "fix the login bug",
    ],
)  # fmt: skip
def test_questions_negations_and_work_orders_are_no_answer(text):
    assert read_reply(text) is None


@given(st.text() | st.text("打完了不用，done it?取消"))
def test_no_text_crashes_the_reader(text):
    reply = read_reply(text)
    assert reply is None or reply.kind in ("done", "cancel", "change")
