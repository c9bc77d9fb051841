SENTENCES = {
    "untitled": "提醒",
    "due": "#{id}，{when}。",
    "nag": "#{id}，到 {when} 仍未完成。",
    "late": "这条提醒迟到了，本应在{ago}送达。",
    "missed": "此前错过了 {count} 次。",
    "channel_removed": "渠道 {name} 已被移除；请重新添加，或修改这条提醒的渠道",
    "fault": "mindyou 未能生成这条推送；原因见 `mindyou doctor`",
    "unreadable": "它在存储中的记录已损坏",
    "of_part": "第 {number} 段（共 {total} 段）：{cause}",
    "gave_up": "尝试 {attempts} 次后放弃：{cause}",
    "handed_on": "{cause}；已转给备用渠道 {fallback}",
    "held": "服务要求在 {until} 之前不再推送",
    "at_rate": "已达到该服务的发送频率上限",
    "quota_spent": "该渠道今天的额度已用完",
    "quota_kept": "该渠道今天剩余的额度要留给定时提醒",
    "channels": "{names}",
    "troubled": (
        "{name}：有 {count} 条推送失败或未确认，最近一次在 {at}：{cause}。请用 `mindyou channel test {name}` 检查"
    ),
    "stuck": "{name}：有 {count} 条推送从 {at} 起一直在等待：{cause}",
    "in_line": "正按服务允许的速度依次发送",
    "no_worker": "worker 没有运行；请启动 `mindyou worker`，或运行 `mindyou service install`",
}
