import pytest

from mindyou.language.phone import Command, as_todo, read_commands
from mindyou.language.times import parse_time
from tests.support.clock import shanghai

NOW = shanghai("10:00")


def each(table):
    return [(text, meaning) for meaning, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "meaning"),
    each(
        {
            (
                "done",
                (13,),
            ): "完成：13|完成13|13完成|13 完成了|13号做完了|第十三个搞定了|把13完成|好的，完成13，谢谢|完成了13|"
            "ＤＯＮＥ　１３|done 13|Done: #13.|13 done|#13 is done|mark 13 as done|I finished 13|done with 13|"
            "did 13 thanks|/done 13|/done@my_bot 13|✅ 13|13✅|13 done ✅|13號已經完成",
            (
                "done",
                (1, 2, 3),
            ): "完成 1 2 3|完成1、2和3|完成1-3|完成#1#2#3|1，2，3都做完了|done 1, 2 and 3|done 1,2,3,3",
            ("done", ()): "✅|done|Done!|it's done|完成|完成了|做完了|搞定|好了|吃了|已完成",
            ("cancel", (3,)): "取消3|取消：3|3不用了|删掉3|3号不用提醒了|cancel #3|delete 3|stop reminding me about 3",
            ("cancel", ()): "取消|不用提醒了|stop|cancel it",
            ("undo", ()): "undo|oops|Whoops!|撤销|点错了",
            ("undo", (3,)): "撤销3|reopen 3|恢复 3",
            (
                "list",
                (),
            ): "list|/list|列表|待办|查看我的提醒|今天还有什么|今天要做什么？|what's left?|show me my reminders",
            ("help", ()): "/start|help|?|帮助",
            ("thanks", ()): "ok|👍|收到|好的|thanks",
            ("not_yet", ()): "还没|not yet",
        }
    ),
)
def test_a_command_is_read_as_people_type_it(text, meaning):
    assert read_commands(text, NOW) == [Command(*meaning)]


@pytest.mark.parametrize(
    ("text", "meaning"),
    each(
        {
            ((3,), None): "推迟3|snooze 3|3 later|3 稍后|3 推迟一下",
            ((), None): "snooze|later|not now|remind me later|稍后|等会再说|晚点再提醒我|推迟一下",
            (
                (3,),
                "01-04 11:00",
            ): "推迟 3 1小时|3推迟一小时|3 推迟1小时|推遲3號 一小時|snooze 3 1h|snooze 3 for an hour|"
            "snooze 3 60|push 3 back an hour|snooze 3 until 11|3 at 11am|3 1h|3 一小时后再提醒我",
            (
                (),
                "01-04 10:30",
            ): "半小时后再提醒我|半小时后|推迟半小时|推迟三十分钟|过30分钟再叫我|改到10点半|snooze 30m|"
            "snooze 30 minutes|remind me in 30 minutes|30 min|10:30|move it to 10:30|snooze it for half an hour",
            (
                (3,),
                "01-05",
            ): "推迟3到明天|推迟3 到明天|3 改到明天|把3改到明天|3 明天|3号明天再说|明天提醒我3|3 tomorrow|"
            "snooze 3 until tomorrow|snooze 3 tomorrow|remind me about 3 tomorrow|move 3 to tomorrow",
            ((), "01-05"): "明天|明天再说|明天提醒我|tomorrow|推迟到5号",
            ((), "01-04 15:00"): "推迟到3点|snooze 3pm|snooze 3 pm|snooze until 3|3 pm",
            ((3,), "01-04 17:00"): "推迟3到5点|3号推迟到下午5点|snooze 3 till 5pm",
            ((1, 2), "01-08"): "snooze 1 2 until friday|1、2推迟到周五|推迟1和2到周五|snooze 1, 2 friday",
        }
    ),
)
def test_a_snooze_tells_a_reminders_number_from_a_time(text, meaning):
    (command,) = read_commands(text, NOW)
    when = parse_time(command.when, now=NOW)
    until = when and f"{when.date:%m-%d}" + (f" {when.time:%H:%M}" if when.time else "")
    assert (command.kind, command.numbers, until) == ("snooze", *meaning)


@pytest.mark.parametrize(
    "text", ["完成1，取消2", "完成1 取消2", "完成1\n取消2", "完成1。取消2。", "done 1, cancel 2", "done 1 and cancel 2"]
)
def test_a_message_may_hold_several_commands(text):
    assert read_commands(text, NOW) == [Command("done", (1,)), Command("cancel", (2,))]


@pytest.mark.parametrize(
    "text",
    [
        *("完成3个报告", "完成3吗", "3还没完成", "别取消3", "3 not done", "is 3 done?", "done 3?", "don't cancel 3"),
        *("cancel my 3pm meeting", "cancel 3pm", "stop by the bank tomorrow", "move the car at 5pm", "等3点的快递"),
        *("remind me at 3pm to call Ann", "3点提醒我开会", "明天3点开会", "3号交房租", "买牛奶", "完成1\n买牛奶"),
        *("完成 5-1", "完成 1-999", "done 2.5", "snooze 3 every day", "3", "3 4", "", "。", "done " + "9" * 30),
    ],
)
def test_anything_else_is_no_command(text):
    assert read_commands(text, NOW) == []


def test_each_of_several_snoozes_has_its_own_time():
    commands = read_commands("done 1, snooze 2 until 5pm, snooze 3 2h and snooze 4 until tomorrow at 9", NOW)
    assert [(each.numbers, each.when) for each in commands] == [
        ((1,), ""),
        ((2,), "5pm"),
        ((3,), "in 2 hours"),
        ((4,), "tomorrow at 9"),
    ]


@pytest.mark.parametrize("piece", ["1 ", "1,", "十", "#1", "刚", "ok ", "完成1 ", "1 到 ", "推迟1 "])
def test_a_repetitive_message_is_refused(piece):
    assert read_commands((piece * 200)[:198] + "%", NOW) == []


@pytest.mark.parametrize("text", ["todo list", "todo tomorrow: pay Jo", "todos", "待办 3 完成", "待办：", "待办事项"])
def test_what_only_opens_like_a_short_todo_is_left_alone(text):
    assert as_todo(text) == text
