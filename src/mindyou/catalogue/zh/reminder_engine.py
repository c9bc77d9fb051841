SENTENCES = {
    "failed": "mindyou 出错了：{cause}",
    "not_adopted": "Smart Reminder 原有的提醒还没能接管：{cause}。原文件没有改动；修好或移走它，下一条命令会再试",
    "not_found": "没有编号为 {id} 的待办提醒；用 `list` 查看现有的提醒",
    "not_records": "{path} 不是 Smart Reminder 的记录列表",
    "rows_left": "{path} 里有 {count} 条记录没能接管。`mindyou import` 会逐条列出；请修正或删掉它们",
    "unknown_command": "没有 {name} 这个命令；可用 detect、add、check、done、list、remove",
    "usage": "用法：reminder-engine {name} {arguments}",
}
