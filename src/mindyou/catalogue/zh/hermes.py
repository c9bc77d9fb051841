SENTENCES = {
    "bad_sender": "发送者的写法是 `平台:id`，例如 `telegram:12345`",
    "description": "在合适的时候把事情提起来",
    "disabled": "{path} 把 mindyou 列在 plugins.disabled 里，插件不会运行；请执行 `hermes plugins enable mindyou`",
    "gateway": "在聊天平台上，每位发送者的提醒各自独立；要和本机共用，请执行 "
    "`mindyou config set local_senders 平台:ID`。定时提醒可以走推送渠道，也可以这样发到聊天里："
    'hermes cron create "every 1m" --no-agent --script mindyou-due.py --deliver 平台',
    "restart": "重新启动 Hermes 后即可使用。",
}
