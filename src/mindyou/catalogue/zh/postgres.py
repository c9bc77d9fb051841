SENTENCES = {
    "other_url": "数据库地址不是 PostgreSQL 的；请写成 postgresql://用户:密码@主机/数据库，"
    "或去掉 MINDYOU_DATABASE_URL 改用本地数据库",
    "bad_url": "无法识别数据库地址；请写成 postgresql://用户:密码@主机:端口/数据库，"
    "密码中的 @ 写作 %40，/ 写作 %2F，% 写作 %25",
    "no_driver": "已设置数据库地址，但缺少 PostgreSQL 驱动；"
    "请带上 `postgres` 可选依赖重新安装 mindyou，或运行：pip install 'psycopg[binary,pool]'",
    "unreachable": "连不上数据库 {location}：{cause}。请确认数据库正在运行、地址无误",
    "silent": "数据库 {location} 超时未响应。请确认数据库正在运行、网络通畅",
    "lost": "与数据库 {location} 的连接已断开（{cause}）；重试之前，请先查看刚才的改动是否已保存",
    "refused": "数据库 {location} 拒绝了操作：{cause}；数据未改动。详情见数据库日志",
    "full": "数据库 {location} 的磁盘已满（{cause}）；数据未改动。请在服务器上腾出空间",
    "read_only": "数据库 {location} 是只读的（{cause}）；数据未改动。请确认地址指向主库而不是只读副本",
    "undone": "数据库 {location} 中有一步失败，整个改动已撤销；请重试",
    "locked": "数据库 {location} 太忙，没有及时响应；数据未改动，请重试",
    "closed": "数据库 {location} 的连接已关闭；请新建一个 Engine",
    "damaged": "数据库 {location} 已损坏（{cause}），内容保持原样；请恢复备份",
    "bad_value": "有一个值无法存入数据库：{cause}",
    "not_utf8": "数据库 {location} 的编码是 {encoding}，存不下所有文字；"
    "请另建一个：createdb --encoding UTF8 --template template0 名称",
    "foreign": "数据库 {location} 里已有不属于 mindyou 的表（{tables}），内容保持原样；请给 mindyou 单独建一个数据库",
    "nothing_to_copy": "{path} 处没有本地数据库；请把 MINDYOU_HOME 设为它所在的文件夹",
    "copy_clash": "{location} 的 {table} 表里已有相同的记录，所以没有复制任何内容。可能以前复制过，"
    "或同一个用户在两边都有数据；请复制到新建的数据库，或改用 `mindyou export` 和 `import`",
    "copy_rule_clash": "{location} 里已有另一条名为 {name} 的规则，所以没有复制任何内容；请改名或删除其中一条",
    "copied": "已复制到 {location}：提醒 {reminders} 条，投递记录 {deliveries} 条，渠道 {channels} 个，"
    "规则 {rules} 条。\n"
    "本地数据库未改动。设置 MINDYOU_DATABASE_URL 即可改用新数据库。",
}
