SENTENCES = {
    "restart": "重新启动 dsh 后即可使用。如果 dsh 自带的 Schedule 工具已开启，它们和已有任务都保持不变，"
    "mindyou 只添加其余的工具。",
}
