from contextlib import closing

from mindyou.engine.digest import scheduling
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from tests.support.vendors import OpenMeteo, WeCom


def test_a_whole_day_of_digests_across_a_restart(engine, runtime, post, clock, database_url):
    def restarted_at(time):
        clock.set(time)
        with closing(Runtime(database_url=database_url, clock=clock)) as fresh:
            Worker(fresh).once()

    def tell(time, words):
        clock.set(time)
        injection = chat.on_prompt(words).text
        chat.on_output("好的")
        return injection

    clock.set("07:00")
    wecom, chat = post.channel("微信", WeCom(), default=True), engine.conversation("c1")
    weather_url = post.serve(OpenMeteo()).url
    post.configure(language="zh", weather_place="上海", weather_url=weather_url, digest_note="装修：今天贴瓷砖")
    scheduling.enable(runtime.scope())
    assert "修改VCU" in tell("07:10", "今天要做：修改VCU")
    engine.add("买油漆", when="今天", until_done=True, important=True)
    engine.add("验收水电", when="明天", until_done=True)
    engine.add("给工长打款", when="今天15:30", until_done=True)

    post.work("07:59")
    post.work("08:00")
    assert wecom.texts == [
        "早安简报 2027-01-04 周一 08:00\n上海（中国）：小雨，3～10℃，降水概率 80%\n装修：今天贴瓷砖\n"
        "今日待办（3）：\n⭐ #2 买油漆\n#1 修改VCU\n#4 给工长打款（15:30）\n做完后告诉助手即可，例如“完成：2”。"
    ]
    tell("09:00", "完成：2")
    post.work("10:00")
    assert wecom.texts[1] == (
        "进度检查 2027-01-04 周一 10:00\n今日已完成（1）：\n✓ ⭐ #2 买油漆\n"
        "还没完成（2）：\n#1 修改VCU\n#4 给工长打款（15:30）\n做完后告诉助手即可，例如“完成：1”。"
    )

    restarted_at("14:20")
    assert len(wecom.texts) == 3 and wecom.texts[2].startswith("进度检查")
    restarted_at("15:30")
    assert wecom.texts[3].startswith("给工长打款")
    tell("15:40", "完成：4")
    post.work("16:00")
    tell("17:00", "完成：1")
    post.work("18:00")
    assert len(wecom.texts) == 6 and wecom.texts[5].endswith("全部完成了。")
    post.work("20:00")
    post.work("22:00")
    assert len(wecom.texts) == 6

    post.work("2027-01-05 08:00")
    assert wecom.texts[6].startswith("早安简报") and "今日待办（1）：\n#3 验收水电\n" in wecom.texts[6]
    assert len(wecom.texts) == 7
