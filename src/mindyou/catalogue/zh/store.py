SENTENCES = {
    "damaged": "数据库 {path} 已损坏（{cause}），文件保持原样；请恢复备份，或把它移走后重新开始",
    "foreign": "{path} 不是 mindyou 的数据库，文件保持原样；请把它移走，或另设 MINDYOU_HOME",
    "full": "无法写入数据库 {path}（{cause}），多半是磁盘已满；数据未改动。请检查磁盘空间",
    "read_only": "数据库 {path} 是只读的（{cause}）；数据未改动。请确认它的文件夹和文件都可写",
    "closed": "数据库 {path} 已关闭；请新建一个 Engine",
    "missing": "数据库 {path} 已被移走或删除；数据未改动。请把它或备份放回原处，或运行任意 mindyou 命令新建一个空的",
    "replaced": "数据库 {path} 在这次改动期间被替换，新数据库里没有这次改动；请重做一遍",
    "locked": "数据库 {path} 被另一个进程占用；请重试，或结束那个进程",
    "old_sqlite": "这个 Python 带的 SQLite 是 {found}，而 mindyou 需要 {needed} 或更新的版本；数据未改动。"
    "请换用较新的 Python 安装 mindyou，或设置 MINDYOU_DATABASE_URL 改用 PostgreSQL",
    "too_new": "数据库 {path} 的格式版本是 {found}，当前的 mindyou 只支持到 {known}；文件未改动，请升级 mindyou",
    "unavailable": "无法使用数据库 {path}：{cause}；数据未改动。请检查磁盘空间，以及文件夹是否可写",
    "unreadable_reminder": "提醒 {id} 已损坏，无法读取；可用 `mindyou delete {id}` 删除",
    # PostgreSQL.
    "postgres_other_url": "数据库地址不是 PostgreSQL 的；请写成 postgresql://用户:密码@主机/数据库，"
    "或去掉 MINDYOU_DATABASE_URL 改用本地数据库",
    "postgres_bad_url": "无法识别数据库地址；请写成 postgresql://用户:密码@主机:端口/数据库，"
    "密码中的 @ 写作 %40，/ 写作 %2F，% 写作 %25",
    "postgres_no_driver": "已设置数据库地址，但缺少 PostgreSQL 驱动；"
    "请带上 `postgres` 可选依赖重新安装 mindyou，或运行：pip install 'psycopg[binary,pool]'",
    "postgres_unreachable": "连不上数据库 {location}：{cause}。请确认数据库正在运行、地址无误",
    "postgres_silent": "数据库 {location} 超时未响应。请确认数据库正在运行、网络通畅",
    "postgres_lost": "与数据库 {location} 的连接已断开（{cause}）；重试之前，请先查看刚才的改动是否已保存",
    "postgres_refused": "数据库 {location} 拒绝了操作：{cause}；数据未改动。详情见数据库日志",
    "postgres_full": "数据库 {location} 的磁盘已满（{cause}）；数据未改动。请在服务器上腾出空间",
    "postgres_read_only": "数据库 {location} 是只读的（{cause}）；数据未改动。请确认地址指向主库而不是只读副本",
    "postgres_undone": "数据库 {location} 中有一步失败，整个改动已撤销；请重试",
    "postgres_locked": "数据库 {location} 太忙，没有及时响应；数据未改动，请重试",
    "postgres_closed": "数据库 {location} 的连接已关闭；请新建一个 Engine",
    "postgres_damaged": "数据库 {location} 已损坏（{cause}），内容保持原样；请恢复备份",
    "postgres_bad_value": "有一个值无法存入数据库：{cause}",
    "postgres_not_utf8": "数据库 {location} 的编码是 {encoding}，存不下所有文字；"
    "请另建一个：createdb --encoding UTF8 --template template0 名称",
    "postgres_foreign": (
        "数据库 {location} 里已有不属于 mindyou 的表（{tables}），内容保持原样；请给 mindyou 单独建一个数据库"
    ),
    "postgres_nothing_to_copy": "{path} 处没有本地数据库；请把 MINDYOU_HOME 设为它所在的文件夹",
    "postgres_copy_clash": "{location} 的 {table} 表里已有相同的记录，所以没有复制任何内容。可能以前复制过，"
    "或同一个用户在两边都有数据；请复制到新建的数据库，或改用 `mindyou export` 和 `import`",
    "postgres_copy_rule_clash": "{location} 里已有另一条名为 {name} 的规则，所以没有复制任何内容；请改名或删除其中一条",
    "postgres_copied": "已复制到 {location}：提醒 {reminders} 条，投递记录 {deliveries} 条，渠道 {channels} 个，"
    "规则 {rules} 条。\n"
    "本地数据库未改动。设置 MINDYOU_DATABASE_URL 即可改用新数据库。",
    # Files.
    "file_too_large": "{path} 超过了 {limit} 的上限",
    "file_unknown_encoding": (
        "{path} 不是 UTF-8 或 UTF-16，也无法确定是 GBK（可能是 EUC-KR、Big5 等编码），请另存为 UTF-8"
    ),
    "file_unreadable": "无法读取 {path}：{cause}",
    "file_unwritable": "无法写入 {path}：{cause}；文件未改动",
}
