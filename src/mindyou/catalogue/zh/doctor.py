SENTENCES = {
    "as_said": "{text}",
    "fault": "{during}：{cause}（{count} 次，最近一次 {at}）",
    "reminders": "{count} 条未完成；现在是 {now}（{zone}）",
    "store_sound": "{path} 完好",
    "worker_running": "正在运行",
    "worker_stopped": "未运行；只有在不开智能体也要推送时才需要它",
}
