SENTENCES = {
    "installed": "worker 已启动，以后每次登录都会自动运行：{path}",
    "linger": "要在注销后继续运行，请执行：loginctl enable-linger",
    "uninstalled": "worker 已停止，{path} 已删除。数据都还在。",
    "not_installed": "服务尚未安装。",
    "no_program": "找不到 {program}，没有安装任何东西；请改为让系统在登录时运行：{command}",
    "refused": "`{command}` 执行失败（{cause}）；请排除问题后重试，或自行运行 `mindyou worker`",
    "windows_install": (
        "mindyou 不会在 Windows 上安装服务。要在登录时启动 worker，请按 Win+R，输入 shell:startup，"
        "在打开的文件夹里新建快捷方式，指向：{command}"
    ),
    "windows_uninstall": (
        "mindyou 不会在 Windows 上安装服务。如果你为 worker 建过快捷方式，请按 Win+R，输入 shell:startup，在那里删除它"
    ),
}
