SENTENCES = {
    "already_installed": "Already installed in {host}; nothing changed.",
    "bad_record": "{path} cannot be read; delete it and run `mindyou install` again",
    "entries_missing": "some of mindyou's entries are missing from {path}; run `mindyou install {host}` again",
    "found": "{host}: found. To set it up: mindyou install {host}",
    "found_installed": "{host}: installed",
    "hook_program_gone": "mindyou has been moved or removed, so no reminder is stored or shown here. To mend that, "
    "run: mindyou install {host}",
    "hooks_unguarded": "its hooks are an earlier release's, and would block every prompt if mindyou were moved or "
    "removed; run `mindyou install {host}` again",
    "in_the_way": "{path} exists and was not written by mindyou, so nothing was changed; move it and try again",
    "installed": "Installed in {host}. Files changed:",
    "none_found": "No agent was found on this machine. `mindyou install HOST` knows: {known}",
    "not_installed": "found, without mindyou; `mindyou install {host}` sets it up",
    "opencode_restart": "Start OpenCode again to use it.",
    "other_home": "it keeps its reminders in {path}, not where this command does; `mindyou install {host}` "
    "points it here",
    "payload_too_large": "the event is larger than the limit of {limit} MB, and was skipped",
    "payload_unknown": "the event does not say what happened or in which conversation, and was skipped",
    "payload_unreadable": "the event is not a JSON object, and was skipped",
    "plugin_outdated": "mindyou is installed, with an earlier release's plugin, which starts a process for each "
    "tool event and cannot hold a call; run `mindyou install {host}` again to update it",
    "program_gone": "it runs {path}, which is no longer there; run `mindyou install {host}` again",
    "route_command": "mindyou is installed; each tool event starts a process. With version {version} or later, "
    "run `mindyou install {host}` again to avoid that",
    "route_could_serve": "mindyou is installed; each tool event starts a process, which this version has no need of. "
    "Run `mindyou install {host}` again for quicker tool calls",
    "route_server": "mindyou is installed; its MCP server answers tool events, so they start no process",
    "route_too_new": "its hooks for tool events need version {version} or later, so rules and triggers may miss "
    "tool calls; run `mindyou install {host}` again",
    "status_count": "⏰ {count} open",
    "status_due": "due",
    "status_fault": "⏰ run mindyou doctor",
    "status_next": "⏰ {title} · {when} · {count} open",
    "status_off": "⏰ mindyou is off",
    "uninstalled": "Removed from {host}; your reminders are kept. Files changed:",
    "unknown": "there is no host {name}; the hosts are {known}",
    "unparsable": "{path} cannot be parsed ({cause}), so nothing was changed; mend it and try again",
    "was_not_installed": "Not installed in {host}; nothing changed.",
    "working": "mindyou is installed",
    "wrong_shape": "in {path}, {place} is not the kind of value expected, so nothing was changed; mend it "
    "and try again",
    # Claude Code.
    "claude_code_holds": "crossSessionInbound in {path} holds inbound messages, so a reminder may wait for your "
    "approval or your next prompt",
    "claude_code_hooks_disabled": "{path} sets disableAllHooks, so nothing is captured and reminders come only with a "
    "tool's result; remove that setting",
    "claude_code_refuses": "{path} sets crossSessionInbound to refuse, so mindyou never wakes Claude Code: "
    "reminders come at your next prompt, or by push",
    "claude_code_restart": "Start Claude Code again to use it. It asks before it first runs a mindyou tool.",
    "claude_code_rewake": "A reminder is due",
    "claude_code_stale_wake": "mindyou: that reminder is already dealt with.",
    "claude_code_status_line": "To see the next reminder in its status line, set statusLine's command to: {command}",
    # CodeBuddy.
    "codebuddy_not_on_path": (
        "mindyou is not on PATH, so the skill cannot list or close reminders; add its folder to PATH"
    ),
    "codebuddy_review": (
        "Start CodeBuddy again, and approve mindyou's hooks in /hooks. Timed reminders come at your next "
        "prompt, or by push (`mindyou channel add`)."
    ),
    "codex_hooks_disabled": "{path} switches Codex's hooks off, so nothing is captured and reminders come only with a "
    "tool's result; remove `hooks = false` under [features]",
    "codex_never_wakes": (
        "mindyou cannot tell when you have quit Codex, so it never wakes it: reminders come at your next "
        "prompt, or by push. To have wakes, set {key} = 0 in {path}"
    ),
    "codex_queue_failed": "`codex queue` did not take the wake ({cause}); it is tried again",
    "codex_queue_silent": "`codex queue` did not answer in {seconds} s; the wake is tried again",
    "codex_trust": (
        "Start Codex again, and trust mindyou's hooks when it asks (or in /hooks). Until then they do not run."
    ),
    "codex_unloads": "{key} = 0 was added, so that a conversation ends when you quit and is never woken afterwards.",
    "codex_untrusted": "Codex runs no hook until you trust it; start Codex and review mindyou's hooks in /hooks",
    # dsh.
    "dsh_restart": "Start dsh again to use it. Where dsh's own Schedule tools are on, they keep their names and their "
    "tasks, and mindyou adds only its other tools.",
    # Gemini CLI.
    "gemini_hooks_disabled": (
        "hooksConfig in {path} switches mindyou's hooks off, so nothing is captured and reminders come "
        "only with a tool's result; switch them on in /hooks"
    ),
    "gemini_restart": (
        "Start Gemini CLI again to use it. It cannot be woken, so timed reminders come at your next prompt, "
        "or by push (`mindyou channel add`)."
    ),
    # Hermes.
    "hermes_bad_sender": "a sender is written `platform:id`, as in `telegram:12345`",
    "hermes_description": "Reminders that come back at the right moment",
    "hermes_disabled": (
        "{path} lists mindyou under plugins.disabled, so it does not run; `hermes plugins enable mindyou`"
    ),
    "hermes_gateway": "On a chat platform each sender has reminders of their own; to share yours, run "
    "`mindyou channel pair hermes`. Timed reminders reach a chat by a channel, or by: "
    'hermes cron create "every 1m" --no-agent --script mindyou-due.py --deliver PLATFORM',
    "hermes_restart": "Start Hermes again to use it.",
}
