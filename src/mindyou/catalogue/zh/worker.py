SENTENCES = {
    "started": "mindyou 正在运行，到期的提醒会显示在这里。按 Ctrl-C 停止。",
    "empty": '现在没有进行中的提醒。在另一个终端里试试：mindyou add "10秒后提醒我伸个懒腰"',
    "stopped": "已停止。",
    "due": "到期 #{id}：{title}",
    "nag": "仍未完成 #{id}：{title}",
    "expired": "已错过 #{id}（已过期）：{title}",
    "was_due": "（原定 {when}）",
    "missed_before": "（此前错过 {count} 次）",
    "the_digest": "摘要",
    "push": "{what} → {channel}：{state}",
    "push_explained": "{what} → {channel}：{state}（{cause}）",
    "will_retry": "稍后重试",
}
