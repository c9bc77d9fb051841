SENTENCES = {
    # Settings and the config file.
    "config_bad_value": "{key}：{cause}",
    "config_faulty": "{cause}。请先修正，以免提醒的时间出错",
    "config_in_file": "{path}：{cause}",
    "config_no_zone": "无法确定本机时区（{cause}）；请用 `mindyou config set time_zone Asia/Shanghai` 设置",
    "config_not_toml": (
        '{path} 不是有效的 TOML：{cause}。正确的写法如 time_zone = "Asia/Shanghai"（等号和引号须为半角）'
    ),
    "config_operators_key": "{key} 只能在服务器的配置文件里设置",
    "config_too_deep": "{path} 的嵌套超过了 {limit} 层的上限",
    "config_unknown_key": "未知的配置项 {key}，是不是想写 {nearest}？",
    "config_want_choice": "只能是 {choices} 之一",
    "config_want_number": "须为 {lowest} 到 {highest} 之间的整数",
    "config_want_sections": "请在配置文件里逐个写成 [[digest_sections]] 表，含 title，以及 note 或 command 之一",
    "config_want_text": "须为不超过 {limit} 个字符的文本",
    "config_want_window": "须为两个不同的时刻，例如 22:00-08:00",
    # `mindyou doctor`.
    "doctor_as_said": "{text}",
    "doctor_fault": "{during}：{cause}（{count} 次，最近一次 {at}）",
    "doctor_kept": "存储故障期间提出、还没存入的要求有 {count} 条，暂存在 {path}。",
    "doctor_reminders": "{count} 条未完成；现在是 {now}（{zone}）",
    "doctor_skipping": "钩子刚才访问存储失败，30 秒内会先跳过存储。",
    "doctor_store_sound": "{path} 完好",
    "doctor_clock_behind": (
        "存储里有 {at} 的记录，而这个时间还没到。请检查本机时钟；"
        "如果时钟没错，下次输入或 worker 会把提醒调回正确的时间。"
    ),
    "doctor_clock_rewound": (
        "时钟曾快到 {at}，后来被调回。提前触发的提醒会按原定时间再来；"
        "那段时间里新建或推迟的提醒请用 `mindyou list` 核对。"
    ),
    "doctor_worker_running": "正在运行",
    "doctor_worker_needed": (
        "未运行，所以不开智能体时，默认渠道收不到推送。请启动 `mindyou worker`，或运行 `mindyou service install`"
    ),
    "doctor_worker_stopped": "未运行；只有在不开智能体也要推送时才需要它",
    # `mindyou service`.
    "service_installed": "worker 已启动，以后每次登录都会自动运行：{path}",
    "service_linger": "要在注销后继续运行，请执行：loginctl enable-linger",
    "service_uninstalled": "worker 已停止，{path} 已删除。数据都还在。",
    "service_not_installed": "服务尚未安装。",
    "service_no_program": "找不到 {program}，没有安装任何东西；请改为让系统在登录时运行：{command}",
    "service_refused": "`{command}` 执行失败（{cause}）；请排除问题后重试，或自行运行 `mindyou worker`",
    "service_windows_install": (
        "mindyou 不会在 Windows 上安装服务。要在登录时启动 worker，请按 Win+R，输入 shell:startup，"
        "在打开的文件夹里新建快捷方式，指向：{command}"
    ),
    "service_windows_uninstall": (
        "mindyou 不会在 Windows 上安装服务。如果你为 worker 建过快捷方式，请按 Win+R，输入 shell:startup，在那里删除它"
    ),
    # `mindyou token`.
    "tokens_columns": "编号|所有者|名称|创建时间|权限",
    "tokens_none": "还没有令牌。可用 `mindyou token create OWNER` 创建。",
    "tokens_not_found": "没有这个令牌；`mindyou token list` 可列出现有令牌的编号",
    "tokens_revoked": "令牌 {id} 已吊销，用它打开的事件流和登录的浏览器也随之失效。",
    "tokens_signed_out": "已让 {owner} 的 {count} 个浏览器退出登录。",
    # What the worker prints.
    "worker_started": "mindyou 正在运行，到期的提醒会显示在这里。按 Ctrl-C 停止。",
    "worker_empty": '现在没有进行中的提醒。在另一个终端里试试：mindyou add "10秒后提醒我伸个懒腰"',
    "worker_waiting": "{cause}。\n连接成功后会自动开始工作。按 Ctrl-C 停止。",
    "worker_serving_without_store": "{cause}。\n连上之前，请求都会被拒绝。",
    "worker_stopped": "已停止。",
    "worker_due": "到期 #{id}：{title}",
    "worker_nag": "仍未完成 #{id}：{title}",
    "worker_expired": "已错过 #{id}（已过期）：{title}",
    "worker_was_due": "（原定 {when}）",
    "worker_missed_before": "（此前错过 {count} 次）",
    "worker_the_digest": "摘要",
    "worker_push": "{what} → {channel}：{state}",
    "worker_push_explained": "{what} → {channel}：{state}（{cause}）",
    "worker_will_retry": "稍后重试",
}
