"""How soon a reply takes effect, and what an idle worker with two listeners costs. It needs Linux's /proc."""

import os
import signal
import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.measure import MINDYOU, Result, report, scratch_home
from mindyou.engine import channels
from mindyou.engine.listeners import status
from mindyou.engine.runtime import Runtime
from tests.support.bots import FeishuApp, Telegram, until

REPLIES = 200
IDLE_SECONDS = 30


def seconds_to_take_effect(runtime: Runtime, phone: Telegram | FeishuApp, text: str, open_after: int) -> float:
    start = time.perf_counter()
    phone.say(text)
    while runtime.db.rows("SELECT COUNT(*) FROM reminders WHERE status = 'active'") != [(open_after,)]:
        assert time.perf_counter() - start < 30, f"{text!r} had no effect"
        time.sleep(0.002)
    return time.perf_counter() - start


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def measure(runtime: Runtime, telegram: Telegram, feishu: FeishuApp, pid: int) -> list[Result]:
    feishu.say(channels.pair(runtime.scope(), "feishu").code)
    until(lambda: {each.state for each in status.of_listeners(runtime.scope())} == {"listening"})
    waits = []
    for number in range(1, REPLIES // 2 + 1):
        phone = (telegram, feishu)[number % 2]
        request = (f"明天下午3点提醒我交第{number}份报告", f"remind me tomorrow at 9 to pay bill {number}")[number % 2]
        waits += [
            seconds_to_take_effect(runtime, phone, request, 1),
            seconds_to_take_effect(runtime, phone, f"done {number}", 0),
        ]
    until(lambda: not runtime.db.rows("SELECT 1 FROM heard WHERE answer IS NOT NULL"))
    before = cpu_seconds(pid)
    time.sleep(IDLE_SECONDS)
    share = 100 * (cpu_seconds(pid) - before) / IDLE_SECONDS
    detail = f"{REPLIES} typed replies; median {statistics.median(waits):.3f} s, slowest {max(waits):.2f} s"
    return [
        Result(
            "A reply takes effect, p99",
            statistics.quantiles(waits, n=100, method="inclusive")[98],
            "s",
            1,
            detail=detail,
        ),
        Result(
            "Idle worker with two listeners, CPU", share, "%", 1, detail=f"Telegram and Feishu, over {IDLE_SECONDS} s"
        ),
        Result(
            "Idle worker with two listeners, memory", resident_megabytes(pid), "MB", 80, detail="after those replies"
        ),
    ]


def main() -> list[Result]:
    with scratch_home() as home, Runtime() as runtime, Telegram() as telegram, FeishuApp() as feishu:
        for name, phone in (("telegram", telegram), ("feishu", feishu)):
            channels.add(runtime.scope(), name, phone.url, **phone.options)
        with subprocess.Popen([MINDYOU, "worker"], stdout=subprocess.DEVNULL, cwd=home) as worker:
            try:
                return measure(runtime, telegram, feishu, worker.pid)
            finally:
                worker.send_signal(signal.SIGTERM)


if __name__ == "__main__":
    report(main())
