SENTENCES = {
    "too_large": "{path} is larger than the limit of {limit}",
    "unknown_encoding": (
        "{path} is not UTF-8 or UTF-16, and not clearly GBK either (it may be EUC-KR, Big5 or another encoding); "
        "save it as UTF-8"
    ),
    "unreadable": "cannot read {path}: {cause}",
    "unwritable": "cannot write {path}: {cause}; the file is unchanged",
}
