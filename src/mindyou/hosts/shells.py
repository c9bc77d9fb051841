"""Telling, from inside a command, which agent's shell is running it."""

import os

from mindyou.engine.watches.starting import Shell
from mindyou.hosts import record, registry

# The variables in which each host gives its shell the conversation's id. In Codex, a sub-agent has its own thread.
_CONVERSATION_VARIABLES = {
    "claude-code": ("CLAUDE_CODE_SESSION_ID",),
    "codex": ("CODEX_THREAD_ID", "CODEX_SESSION_ID"),
    "hermes": ("HERMES_SESSION_ID",),
    "dsh": ("DSH_SESSION_ID",),
    "codebuddy": ("CODEBUDDY_SESSION_ID",),
    # mindyou's plugin sets this one.
    "opencode": ("OPENCODE_SESSION_ID",),
}
# The variables that mark the shell of a host that gives no id.
_MARKS = {"gemini": "GEMINI_CLI"}


def enter() -> Shell:
    """Describe this process's shell, and select the store that its host's hooks use."""
    environment = dict(os.environ)
    exported = [(host, environment.get(name)) for host, names in _CONVERSATION_VARIABLES.items() for name in names]
    ids = {value: host for host, value in exported if value}
    silent = next((host for host, name in _MARKS.items() if environment.get(name)), None)
    for host in filter(None, [*ids.values(), silent]):
        record.restore_store_variables(registry.payloads(host).folder())
    return Shell(environment, list(ids), silent, _is_in_codex_sandbox())


def is_codex() -> bool:
    return any(map(os.environ.get, _CONVERSATION_VARIABLES["codex"]))


def _is_in_codex_sandbox() -> bool:
    """Whether this is Codex's Linux sandbox, whose first process takes all others with it when the command returns."""
    try:
        with open("/proc/1/cmdline", "rb") as file:
            return b"codex-linux-sandbox" in file.read(1 << 16)
    except OSError:
        return False
