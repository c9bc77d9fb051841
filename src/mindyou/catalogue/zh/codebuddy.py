SENTENCES = {
    "not_on_path": "PATH 里找不到 mindyou，技能将无法查看或关闭提醒；请把它所在的目录加入 PATH",
    "review": "请重新启动 CodeBuddy，并在 /hooks 里确认 mindyou 的钩子。定时提醒会在你下次发消息时出现，"
    "或走推送（`mindyou channel add`）。",
    "untested": "此配置依据 CodeBuddy 的文档编写，尚未在 CodeBuddy 或 WorkBuddy 中实际测试。",
}
