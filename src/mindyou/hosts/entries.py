"""mindyou's entries in a host's settings: building their commands, and adding, finding and removing hooks.

Several hosts share one shape for hooks: `{"hooks": {EVENT: [{"hooks": [HANDLER, ...]}]}}`.
"""

import hashlib
import json
import pathlib
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mindyou.catalogue import phrase, say
from mindyou.hosts import served_hooks
from mindyou.hosts.changes import Changes
from mindyou.hosts.json_file import JsonFile, Path
from mindyou.model.finding import Finding

Groups = Mapping[str, Sequence[Mapping[str, Any]]]
"""The groups of handlers to install, by the host's name for the event."""

# SHA-256 of the plugins and scripts that earlier releases installed. The protocol only grows, so they still work.
_RELEASED_COPIES = {
    "4baf5e92b8fca9fee6be3fce21bf459c90629176e7395ca0596e189c4fe59fc4",  # dsh's plugin
    "ec864fccdad2128a7f1a5261e41f0f215bbf4f9eadf956ca95ca5d9e5651aca2",  # Hermes's plugin
    "361960ac4e2cbb4ef88966d4aec67bc521ad7a84351183063dbee8068deae0ca",  # mindyou-due.py
    "6f83e3f3a2b5c22a4cdaa4468c4d3c85484c09f26f622c97804e121f662452b3",  # mindyou-digest.py
}


def program() -> list[str]:
    """Return the command that starts mindyou, by absolute path: a host's PATH often differs from the user's."""
    python = pathlib.Path(sys.executable)
    script = python.with_name("mindyou.exe" if sys.platform == "win32" else "mindyou")
    # -P stops Python from importing a module of the user's project in place of one of ours.
    return [script.as_posix()] if script.is_file() else [python.as_posix(), "-P", "-m", "mindyou"]


def command_line(*arguments: str) -> str:
    """Return a `mindyou` command with these arguments, quoted for a POSIX shell."""
    return shlex.join([*program(), *arguments])


def hook_line(host_name: str, *flags: str, event: str = "") -> str:
    """Return a hook's command for a POSIX shell. It succeeds if mindyou has gone: a host may take failure as a refusal.

    It then says so, at the start of a conversation. With `exec`, the hook's parent is the host and not a shell.
    """
    guard = " -a ".join(f"-x {shlex.quote(path)}" for path in _needed_programs())
    otherwise = f"exec echo {shlex.quote(_gone_notice(host_name))}" if event == "SessionStart" else "exit 0"
    return f"test {guard} || {otherwise}; exec {command_line('hook', host_name, *flags)}"


def powershell_hook_line(host_name: str, *, event: str = "") -> str:
    """Return `hook_line` for PowerShell, which some hosts use on Windows."""
    is_gone = " -or ".join(f"!(Test-Path -LiteralPath {_for_powershell(path)})" for path in _needed_programs())
    notice = f"{_for_powershell(_gone_notice(host_name))}; " if event == "SessionStart" else ""
    command, *arguments = program()
    return (
        f"if ({is_gone}) {{ {notice}exit 0 }}; & {_for_powershell(command)} {' '.join([*arguments, 'hook', host_name])}"
    )


def _needed_programs() -> list[str]:
    """Return mindyou's script, and the Python that it starts, which an upgrade of the system can remove."""
    return list(dict.fromkeys([program()[0], pathlib.Path(sys.executable).as_posix()]))


def _gone_notice(host_name: str) -> str:
    return json.dumps({"systemMessage": say("en", "hosts.hook_program_gone", host=host_name)})


def _for_powershell(text: str) -> str:
    """Quote the text. PowerShell ends a string at a curly quotation mark too."""
    return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", text) + "'"


def server_entry(host_name: str) -> dict[str, object]:
    """Return the `command` and `args` that start mindyou's MCP server for a host."""
    command, *arguments = program()
    return {"command": command, "args": [*arguments, "mcp", "--host", host_name]}


def _is_our_hook(command: object, host_name: str) -> bool:
    """Whether a command runs mindyou's hook for this host, whatever path mindyou was installed at."""
    pattern = rf"""\bmindyou(\.exe)?['"]? hook {re.escape(host_name)}( --wait)?$"""
    return isinstance(command, str) and re.search(pattern, command) is not None


def install_hooks(changes: Changes, path: str, host_name: str, wanted: Groups) -> None:
    """Make mindyou's hooks in a settings file match `wanted`, and leave all other hooks alone.

    Hooks that already match are not moved, because Codex records the user's trust by position.
    """
    document = changes.json(path)
    present: dict[str, list[object]] = {}
    for place in our_hooks(document, host_name):
        present.setdefault(str(place[1]), []).append(document.get(place))
    handlers = {event: [each for group in groups for each in group["hooks"]] for event, groups in wanted.items()}
    right = {event for event in wanted if present.get(event) == handlers[event]}
    for place in reversed(our_hooks(document, host_name)):
        if place[1] not in right:
            _remove(changes, path, place)
    for event, groups in wanted.items():
        for group in () if event in right else groups:
            others = changes.json(path).get(("hooks", event), list) or ()
            changes.put_json(path, ("hooks", event, len(others)), group)


def uninstall_hooks(changes: Changes, path: str, host_name: str) -> None:
    for place in reversed(our_hooks(changes.json(path), host_name)):
        _remove(changes, path, place)


def our_hooks(document: JsonFile, host_name: str) -> list[Path]:
    """Return the JSON path of each of mindyou's handlers: `("hooks", event, group index, "hooks", handler index)`."""
    return [
        ("hooks", event, group_index, "hooks", index)
        for event, groups in (document.get(("hooks",), dict) or {}).items()
        for group_index, group in _objects(groups)
        for index, handler in _objects(group.get("hooks"))
        if _is_our_hook(handler.get("command"), host_name) or served_hooks.is_ours(handler)
    ]


def _objects(value: object) -> list[tuple[int, dict[str, object]]]:
    return [(index, each) for index, each in enumerate(value if isinstance(value, list) else ()) if type(each) is dict]


def _remove(changes: Changes, path: str, place: Path) -> None:
    """Remove one handler, or its whole group if it is the only one there."""
    is_alone = len(changes.json(path).get(place[:-1])) == 1
    changes.remove_json(path, place[:-2] if is_alone else place)


def has_hooks(document: JsonFile, host_name: str, events: Iterable[str]) -> bool:
    """Whether mindyou has a handler for every one of these events."""
    return {place[1] for place in our_hooks(document, host_name)} >= set(events)


def unguarded_findings(document: JsonFile, host_name: str) -> list[Finding]:
    """Warn of an earlier release's hook lines, which fail once mindyou has gone."""
    commands = [document.get(place).get("command", "") for place in our_hooks(document, host_name)]
    is_guarded = all(command.startswith(("test ", "if ")) for command in commands)
    return [] if is_guarded else [Finding(host_name, "warning", phrase("hosts.hooks_unguarded", host=host_name))]


def has_served_hooks(document: JsonFile, host_name: str) -> bool:
    """Whether tool events go to the MCP server."""
    return any(served_hooks.is_ours(document.get(place)) for place in our_hooks(document, host_name))


def javascript_plugin(path: pathlib.Path) -> str:
    """Return a plugin's text as one file, with the client that it imports written into it."""
    client = pathlib.Path(__file__).with_name("plugin_client.mjs").read_text("utf-8").replace("export class", "class")
    return path.read_text("utf-8").replace("import { Client } from '../plugin_client.mjs'\n", f"\n{client}")


def outdated_findings(host_name: str, installed: str) -> list[Finding]:
    """Say that a plugin is an earlier release's, if it is. It works, so that is no problem."""
    return (
        [Finding(host_name, "ok", phrase("hosts.plugin_outdated", host=host_name))] if _is_released(installed) else []
    )


def _is_released(text: str) -> bool:
    return hashlib.sha256(text.encode()).hexdigest() in _RELEASED_COPIES


def is_intact_copy(installed: str, current: str) -> bool:
    """Whether an installed plugin or script is this version's text, or an earlier release's."""
    return installed == current or _is_released(installed)


def missing_findings(host_name: str, is_complete: Mapping[str, bool]) -> list[Finding]:
    """Return a problem for each file that lacks mindyou's entries. `is_complete` is keyed by path."""
    return [
        Finding(host_name, "problem", phrase("hosts.entries_missing", path=path, host=host_name))
        for path, is_so in is_complete.items()
        if not is_so
    ]
