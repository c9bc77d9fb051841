SENTENCES = {
    "columns": "编号|所有者|名称|创建时间",
    "none": "还没有令牌。可用 `mindyou token create OWNER` 创建。",
    "not_found": "没有这个令牌；`mindyou token list` 可列出现有令牌的编号",
    "revoked": "令牌 {id} 已吊销，用它打开的事件流和登录的浏览器也随之失效。",
    "signed_out": "已让 {owner} 的 {count} 个浏览器退出登录。",
}
