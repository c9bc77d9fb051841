"""The programs that print text which was stored earlier. The hook tests for them before it reads a command."""

READERS = {
    *("cat", "zcat", "bat", "head", "tail", "tac", "less", "more", "nl", "grep", "egrep"),
    *("fgrep", "zgrep", "rg", "ag", "ack", "sed", "awk", "jq", "yq", "diff", "strings"),
    *("xxd", "sort", "uniq", "cut", "column", "journalctl", "dmesg", "man", "pydoc", "type", "get-content"),
    *("select-string", "mindyou"),
}
READING_VERBS = {
    "git": ("log", "show", "diff", "grep", "blame"),
    **dict.fromkeys(("docker", "podman", "kubectl", "pm2"), ("logs",)),
    "gh": ("view", "diff"),
}
"""Programs that do so only with one of these subcommands."""
