SENTENCES = {
    "too_large": "{path} is larger than the limit of {limit}",
    "unknown_encoding": "{path} is not UTF-8, UTF-16 or GBK text; save it as UTF-8",
    "unreadable": "cannot read {path}: {cause}",
    "unwritable": "cannot write {path}: {cause}; the file is unchanged",
}
