SENTENCES = {
    "too_large": "{path} 超过了 {limit} 的上限",
    "unknown_encoding": "{path} 不是 UTF-8 或 UTF-16，也无法确定是 GBK（可能是 EUC-KR、Big5 等编码），请另存为 UTF-8",
    "unreadable": "无法读取 {path}：{cause}",
    "unwritable": "无法写入 {path}：{cause}；文件未改动",
}
