"""Hooks in the settings shape that several hosts share: `{"hooks": {EVENT: [{"hooks": [HANDLER, ...]}]}}`."""

from collections.abc import Mapping, Sequence

from mindyou.hosts import command
from mindyou.hosts.changes import Changes
from mindyou.hosts.json_file import JsonFile, Path

Handlers = Mapping[str, Sequence[Mapping[str, object]]]
"""By event."""


def install(changes: Changes, path: str, host_name: str, wanted: Handlers) -> None:
    """Entries that are already right keep their place, on which a host's trust may depend."""
    document = changes.json(path)
    present: dict[str, list[object]] = {}
    for place in ours(document, host_name):
        present.setdefault(str(place[1]), []).append(document.get(place))
    right = {event for event, handlers in wanted.items() if present.get(event) == list(handlers)}
    for place in reversed(ours(document, host_name)):
        if place[1] not in right:
            _remove(changes, path, place)
    for event, handlers in wanted.items():
        if event not in right:
            groups = changes.json(path).get(("hooks", event), list) or ()
            changes.put_json(path, ("hooks", event, len(groups)), {"hooks": list(handlers)})


def uninstall(changes: Changes, path: str, host_name: str) -> None:
    for place in reversed(ours(changes.json(path), host_name)):
        _remove(changes, path, place)


def ours(document: JsonFile, host_name: str) -> list[Path]:
    """Where mindyou's handlers are: `("hooks", event, group, "hooks", handler)`."""
    return [
        ("hooks", event, group_index, "hooks", index)
        for event, groups in (document.get(("hooks",), dict) or {}).items()
        for group_index, group in _objects(groups)
        for index, handler in _objects(group.get("hooks"))
        if command.is_hook(handler.get("command"), host_name)
    ]


def _objects(value: object) -> list[tuple[int, dict[str, object]]]:
    return [(index, each) for index, each in enumerate(value if isinstance(value, list) else ()) if type(each) is dict]


def _remove(changes: Changes, path: str, place: Path) -> None:
    is_alone = len(changes.json(path).get(place[:-1])) == 1
    changes.remove_json(path, place[:-2] if is_alone else place)
