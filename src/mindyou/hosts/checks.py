"""What `doctor` asks of most installations."""

from collections.abc import Iterable, Mapping

from mindyou.catalogue import phrase
from mindyou.hosts import hook_entries
from mindyou.hosts.json_file import JsonFile
from mindyou.model.finding import Finding


def has_hooks(document: JsonFile, host_name: str, events: Iterable[str]) -> bool:
    return {place[1] for place in hook_entries.ours(document, host_name)} >= set(events)


def incomplete(host_name: str, is_complete: Mapping[str, bool]) -> list[Finding]:
    """`is_complete` is by file."""
    return [
        Finding(host_name, "problem", phrase("hosts.entries_missing", path=path, host=host_name))
        for path, is_so in is_complete.items()
        if not is_so
    ]
