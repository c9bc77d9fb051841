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
}
