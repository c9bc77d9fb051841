SENTENCES = {
    "too_large": "{path} 超过了 {limit} 的上限",
    "unknown_encoding": "{path} 不是 UTF-8、UTF-16 或 GBK 文本，请另存为 UTF-8",
    "unreadable": "无法读取 {path}：{cause}",
    "unwritable": "无法写入 {path}：{cause}；文件未改动",
}
