SENTENCES = {
    "already_installed": "{host} 里已经装好，没有改动。",
    "bad_record": "无法读取 {path}；请删除它，再重新运行 `mindyou install`",
    "entries_missing": "{path} 里缺少 mindyou 的部分配置；请重新运行 `mindyou install {host}`",
    "found": "{host}：已找到。安装命令：mindyou install {host}",
    "found_installed": "{host}：已安装",
    "hook_program_gone": "mindyou 已被移动或删除，这里不会保存或显示任何提醒。修复方法：mindyou install {host}",
    "hooks_unguarded": "它的钩子来自旧版本，mindyou 一旦被移动或删除，就会拦下每一条消息；请再运行一次 "
    "`mindyou install {host}`",
    "in_the_way": "{path} 已存在且不是 mindyou 写入的，没有做任何修改；请移走后重试",
    "installed": "已安装到 {host}。改动的文件：",
    "none_found": "这台机器上没有找到智能体。`mindyou install HOST` 支持：{known}",
    "not_installed": "已找到，但未安装 mindyou；可运行 `mindyou install {host}`",
    "opencode_restart": "重新启动 OpenCode 即可使用。",
    "other_home": "它的提醒保存在 {path}，与本命令的位置不同；运行 `mindyou install {host}` 可改到这里",
    "payload_too_large": "事件超过 {limit} MB 的上限，已跳过",
    "payload_unknown": "事件没有说明发生了什么或属于哪个对话，已跳过",
    "payload_unreadable": "事件不是 JSON 对象，已跳过",
    "plugin_outdated": "mindyou 已安装，但插件来自旧版本：每个工具事件都会启动一个进程，也不能暂缓调用；"
    "再运行一次 `mindyou install {host}` 即可更新",
    "program_gone": "它调用的 {path} 已不存在；请重新运行 `mindyou install {host}`",
    "route_command": "mindyou 已安装；每个工具事件都会启动一个进程。升级到 {version} "
    "或更高版本后，再运行一次 `mindyou install {host}` 即可避免",
    "route_could_serve": "mindyou 已安装；每个工具事件都会启动一个进程，而这个版本已不需要如此。再运行一次 "
    "`mindyou install {host}`，工具调用会更快",
    "route_server": "mindyou 已安装；工具事件由它的 MCP 服务处理，不必启动进程",
    "route_too_new": "它的工具事件钩子需要 {version} 或更高版本，规则和触发条件可能漏掉工具调用；"
    "请再运行一次 `mindyou install {host}`",
    "status_count": "⏰ 共 {count} 条",
    "status_due": "已到期",
    "status_fault": "⏰ 请运行 mindyou doctor",
    "status_next": "⏰ {title} · {when} · 共 {count} 条",
    "status_off": "⏰ mindyou 已关闭",
    "uninstalled": "已从 {host} 移除，提醒仍然保留。改动的文件：",
    "unknown": "没有名为 {name} 的宿主；可用的有 {known}",
    "unparsable": "无法解析 {path}（{cause}），没有做任何修改；请修好后重试",
    "was_not_installed": "{host} 里没有安装，没有改动。",
    "working": "已安装 mindyou",
    "wrong_shape": "{path} 里 {place} 的类型不对，没有做任何修改；请修好后重试",
    # Claude Code.
    "claude_code_holds": "{path} 里的 crossSessionInbound 会暂扣外来消息，提醒可能要等你批准或下次输入时才出现",
    "claude_code_hooks_disabled": (
        "{path} 设置了 disableAllHooks，因此不会自动记录，提醒也只能随工具结果出现；请去掉这项设置"
    ),
    "claude_code_refuses": "{path} 把 crossSessionInbound 设为 refuse，因此 mindyou 不会唤醒 Claude Code："
    "提醒会在你下次输入时出现，或通过推送送达",
    "claude_code_restart": "重新启动 Claude Code 即可使用。第一次调用 mindyou 的工具前，它会征求你的同意。",
    "claude_code_rewake": "有提醒到期了",
    "claude_code_stale_wake": "mindyou：这条提醒已经处理过了。",
    "claude_code_status_line": "想在状态栏看到下一条提醒，可把 statusLine 的命令设为：{command}",
    # CodeBuddy.
    "codebuddy_not_on_path": "PATH 里找不到 mindyou，技能将无法查看或关闭提醒；请把它所在的目录加入 PATH",
    "codebuddy_review": "请重新启动 CodeBuddy，并在 /hooks 里确认 mindyou 的钩子。定时提醒会在你下次发消息时出现，"
    "或走推送（`mindyou channel add`）。",
    "codex_hooks_disabled": "{path} 关闭了 Codex 的钩子，对话里的提醒不会被记下，到期提醒也只能随工具结果送达；"
    "请删掉 [features] 下的 `hooks = false`",
    "codex_never_wakes": "mindyou 无法得知你是否已退出 Codex，所以不会唤醒它：提醒会在你下次发消息时出现，或走推送。"
    "需要唤醒的话，请在 {path} 里设置 {key} = 0",
    "codex_queue_failed": "`codex queue` 没有接收这次唤醒（{cause}），稍后会重试",
    "codex_queue_silent": "`codex queue` 在 {seconds} 秒内没有回应，稍后会重试唤醒",
    "codex_trust": "请重新启动 Codex，并在它询问时（或在 /hooks 里）信任 mindyou 的钩子。信任之前钩子不会运行。",
    "codex_unloads": "已添加 {key} = 0：退出后对话立即结束，不会再被唤醒。",
    "codex_untrusted": "Codex 只运行你信任过的钩子；请启动 Codex，在 /hooks 里确认 mindyou 的钩子",
    # dsh.
    "dsh_restart": "重新启动 dsh 后即可使用。如果 dsh 自带的 Schedule 工具已开启，它们和已有任务都保持不变，"
    "mindyou 只添加其余的工具。",
    # Gemini CLI.
    "gemini_hooks_disabled": "{path} 里的 hooksConfig 关闭了 mindyou 的钩子，对话里的提醒不会被记下，"
    "到期提醒也只能随工具结果送达；请在 /hooks 里开启",
    "gemini_restart": "重新启动 Gemini CLI 后即可使用。它无法被唤醒，所以定时提醒会在你下次发消息时出现，"
    "或走推送（`mindyou channel add`）。",
    # Hermes.
    "hermes_bad_sender": "发送者的写法是 `平台:id`，例如 `telegram:12345`",
    "hermes_description": "在合适的时候把事情提起来",
    "hermes_disabled": (
        "{path} 把 mindyou 列在 plugins.disabled 里，插件不会运行；请执行 `hermes plugins enable mindyou`"
    ),
    "hermes_gateway": "在聊天平台上，每位发送者的提醒各自独立；要和本机共用，请执行 "
    "`mindyou channel pair hermes`。定时提醒可以走推送渠道，也可以这样发到聊天里："
    'hermes cron create "every 1m" --no-agent --script mindyou-due.py --deliver 平台',
    "hermes_restart": "重新启动 Hermes 后即可使用。",
}
