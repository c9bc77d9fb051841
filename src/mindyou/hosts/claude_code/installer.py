"""Installing mindyou in Claude Code: hooks in settings.json, the MCP server in .claude.json, and skills."""

import os
import shutil

from mindyou.catalogue import Phrase, phrase, say
from mindyou.hosts import entries, served_hooks
from mindyou.hosts.changes import Changes
from mindyou.hosts.claude_code import environment
from mindyou.hosts.claude_code.environment import NAME
from mindyou.hosts.claude_code.payloads import KINDS, OWN_TOOLS
from mindyou.model.finding import Finding

_SERVER = ("mcpServers", "mindyou")
_HOOK_SECONDS = 30
_WEEK_SECONDS = 7 * 86_400
_SERVED = served_hooks.Requirement(NAME, "claude", "@anthropic-ai/claude-code", "2.1.358")
_SERVED_FIELDS = {
    "PreToolUse": ("agent_id",),
    "PostToolUse": ("agent_id", "tool_response"),
    "PostToolUseFailure": ("agent_id", "error", "is_interrupt"),
}


def is_present() -> bool:
    return bool(shutil.which("claude")) or os.path.isdir(environment.folder())


def install(changes: Changes) -> list[Phrase]:
    is_recent = served_hooks.is_met(_SERVED)
    entries.install_hooks(changes, _settings_path(), NAME, {event: _groups(event, is_recent) for event in KINDS})
    for key, value in {"type": "stdio", **entries.server_entry(NAME)}.items():
        changes.put_json(_state_path(), (*_SERVER, key), value)
    # The server marks the tools that are always loaded. An older host may not read that, so it is told to load all.
    if is_recent:
        changes.remove_json(_state_path(), (*_SERVER, "alwaysLoad"))
    else:
        changes.put_json(_state_path(), (*_SERVER, "alwaysLoad"), True)
    changes.add_skill("mindyou-rules", os.path.join(environment.folder(), "skills"))
    changes.add_skill("mindyou-watch", os.path.join(environment.folder(), "skills"))
    notes = [phrase("hosts.claude_code_restart"), *(finding.message for finding in _settings_findings(changes))]
    if changes.json(_settings_path()).get(("statusLine",)) is None:
        notes.append(phrase("hosts.claude_code_status_line", command=entries.command_line("statusline")))
    return notes


def uninstall(changes: Changes) -> None:
    entries.uninstall_hooks(changes, _settings_path(), NAME)
    changes.remove_json(_state_path(), _SERVER)


def findings() -> list[Finding]:
    current = Changes(environment.folder())
    settings, server = current.json(_settings_path()), current.json(_state_path()).get(_SERVER)
    complete = {_settings_path(): entries.has_hooks(settings, NAME, KINDS), _state_path(): bool(server)}
    found = entries.missing_findings(NAME, complete)
    found = found or [served_hooks.route_finding(_SERVED, entries.has_served_hooks(settings, NAME))]
    return found + _settings_findings(current)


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


def _groups(event: str, is_served: bool) -> list[dict[str, object]]:
    """Return the hooks for one event. Session start and Stop also get a background hook that waits for a wake."""
    hook = {"type": "command", "command": entries.hook_line(NAME, event=event), "timeout": _HOOK_SECONDS}
    if is_served and event in _SERVED_FIELDS:
        # A command stamps the calls of our own tools, since a server that has just died cannot.
        stamping: list[dict[str, object]] = [{"matcher": f"{OWN_TOOLS}.*", "hooks": [hook]}]
        return [{"hooks": [served_hooks.handler(_SERVED_FIELDS[event])]}, *(stamping if event == "PreToolUse" else ())]
    waiter = {
        "type": "command",
        "command": entries.hook_line(NAME, "--wait"),
        "asyncRewake": True,
        "timeout": _WEEK_SECONDS,
        # These replace the host's own wording, which calls the wake an error.
        "rewakeMessage": say("en", "hosts.claude_code_rewake"),
        "rewakeSummary": say("en", "hosts.claude_code_rewake"),
    }
    return [{"hooks": [hook, waiter] if KINDS[event] in ("start", "output") else [hook]}]


def _settings_path() -> str:
    return os.path.join(environment.folder(), "settings.json")


def _state_path() -> str:
    """Return the path of .claude.json, which lists the user's MCP servers."""
    folder = environment.folder() if os.environ.get("CLAUDE_CONFIG_DIR") else os.path.expanduser("~")
    return os.path.join(folder, ".claude.json")
