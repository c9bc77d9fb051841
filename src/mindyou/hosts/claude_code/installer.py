"""Installing mindyou in Claude Code: hooks in settings.json, the MCP server in .claude.json, and a skill."""

import os
import shutil

from mindyou.catalogue import Phrase, phrase, say
from mindyou.hosts import entries
from mindyou.hosts.changes import Changes
from mindyou.hosts.claude_code import environment
from mindyou.hosts.claude_code.environment import NAME
from mindyou.hosts.claude_code.payloads import KINDS
from mindyou.model.finding import Finding

_SERVER = ("mcpServers", "mindyou")
_HOOK_SECONDS = 30
_WEEK_SECONDS = 7 * 86_400


def is_present() -> bool:
    return bool(shutil.which("claude")) or os.path.isdir(environment.folder())


def install(changes: Changes) -> list[Phrase]:
    entries.install_hooks(changes, _settings_path(), NAME, _handlers())
    # Without alwaysLoad, the model would have to search for the tools before it could call them.
    for key, value in {"type": "stdio", **entries.server_entry(NAME), "alwaysLoad": True}.items():
        changes.put_json(_state_path(), (*_SERVER, key), value)
    changes.add_skill("mindyou-rules", os.path.join(environment.folder(), "skills"))
    notes = [phrase("hosts.claude_code_restart"), *(finding.message for finding in _settings_findings(changes))]
    if changes.json(_settings_path()).get(("statusLine",)) is None:
        notes.append(phrase("hosts.claude_code_status_line", command=entries.command_line("statusline")))
    return notes


def uninstall(changes: Changes) -> None:
    entries.uninstall_hooks(changes, _settings_path(), NAME)
    changes.remove_json(_state_path(), _SERVER)


def findings() -> list[Finding]:
    current = Changes(environment.folder())
    hooked = {place[1] for place in entries.our_hooks(current.json(_settings_path()), NAME)}
    complete = {_settings_path(): hooked >= set(KINDS), _state_path(): current.json(_state_path()).get(_SERVER)}
    missing = [phrase("hosts.entries_missing", path=path, host=NAME) for path, is_so in complete.items() if not is_so]
    return [*(Finding(NAME, "problem", each) for each in missing), *_settings_findings(current)]


def _settings_findings(changes: Changes) -> list[Finding]:
    """Report settings that block or delay wakes, or that turn hooks off."""
    found = [
        Finding(
            NAME,
            "warning",
            phrase("hosts.claude_code_refuses" if value == "refuse" else "hosts.claude_code_holds", path=path),
        )
        for path, value in environment.inbound_settings().items()
        if value != "accept"
    ]
    if changes.json(_settings_path()).get(("disableAllHooks",)):
        found.append(Finding(NAME, "problem", phrase("hosts.claude_code_hooks_disabled", path=_settings_path())))
    return found


def _handlers() -> entries.Handlers:
    """Return the hook for every event. Session start and Stop also get a background hook that waits for a wake."""
    hook = {"type": "command", "command": entries.command_line("hook", NAME), "timeout": _HOOK_SECONDS}
    waiter = {
        "type": "command",
        "command": entries.command_line("hook", NAME, "--wait"),
        "asyncRewake": True,
        "timeout": _WEEK_SECONDS,
        # These replace the host's own wording, which calls the wake an error.
        "rewakeMessage": say("en", "hosts.claude_code_rewake"),
        "rewakeSummary": say("en", "hosts.claude_code_rewake"),
    }
    return {event: [hook, waiter] if kind in ("start", "output") else [hook] for event, kind in KINDS.items()}


def _settings_path() -> str:
    return os.path.join(environment.folder(), "settings.json")


def _state_path() -> str:
    """Return the path of .claude.json, which lists the user's MCP servers."""
    folder = environment.folder() if os.environ.get("CLAUDE_CONFIG_DIR") else os.path.expanduser("~")
    return os.path.join(folder, ".claude.json")
