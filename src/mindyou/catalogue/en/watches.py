SENTENCES = {
    "bad_pattern": "--match is not a valid regular expression: {cause}",
    "bad_seconds": "--{name} must be from 1 to {most} seconds",
    "cannot_start": "{program} cannot be started: {cause}",
    "codex_sandbox": "no watch was started: {cause}. If Codex's sandbox is the cause, run this command again with "
    'sandbox_permissions set to require_escalated. Or have the user add "{home}" to '
    "writable_roots under [sandbox_workspace_write] in Codex's config.toml, and restart Codex",
    "empty_pattern": "--match matches every line; to wait for any new line, give '.'",
    "ended_check_failed": "the watch has stopped, because its check could not be made: {value}",
    "ended_exited": "{value} ended after {took}",
    "ended_lost": "the watcher was lost, so the result is unknown; what it watched may still be going on: {value}",
    "ended_met": "it happened after {took} of watching {value}",
    "ended_timeout": "timed out after {took} of watching {value}; nothing was stopped",
    "ended_unwatched": "nothing is watching, because an imported or reopened watch has no watcher; start it again "
    "with `mindyou watch`: {value}",
    "exit_code": "{words}, with exit code {code}",
    "fact_output": "Output",
    "fact_timeout": "Times out",
    "file": "{path}, until it exists",
    "hidden_process": "process {pid} cannot be inspected by this user",
    "killed": "{words}, killed by signal {signal}",
    "large_pattern": "--match is too large; use smaller counts in its {{n}} repeats",
    "last_exit_code": "{words} (last exit code {code})",
    "line": "{path}, until a new line matches `{pattern}`",
    "needs": "{option} needs {other}",
    "no_path": "--file needs a path",
    "no_process": "there is no process {pid}; it may have ended already",
    "no_watcher": "the watcher could not be started, so nothing was stored; `mindyou doctor` may say why",
    "not_a_file": "{path} is not an ordinary file, so it has no lines to match",
    "not_stored": "the command is running as process {pid}, but its watch could not be stored: {cause}. Do not "
    "start it again; watch it with --pid {pid}",
    "one_target": "give the text in quotes, and one thing to watch: -- COMMAND, --pid N or --file PATH",
    "other_sandbox": "no watch was started: {cause}. If this shell is in a sandbox, allow it to write to {home}, "
    "or run this command outside it",
    "process": "process {pid} ({name})",
    "receipt_confined": "This sandbox ends every process when the command returns, so the command stays running "
    "until the watch reports. Leave it running, and do not wait for it.",
    "receipt_file_exists": "The file exists already, so this reports at once.",
    "receipt_line_exists": "The file already has a matching line, which does not count: only a new one does.",
    "receipt_unbound": "mindyou cannot tell which conversation this shell belongs to, so the report goes where a "
    "plain reminder goes. Pass --conversation ID to choose.",
    "receipt_unreachable": "No conversation can be woken and there is no default channel, so the report will wait for "
    "your next prompt.",
    "reports": "It times out after {timeout}. To stop it: mindyou cancel {id}",
    "reports_here": "It will report in this conversation, so do not wait or poll. It times out after {timeout}. "
    "To stop it: mindyou cancel {id}",
    "sandbox_hides_processes": "other processes are hidden in Codex's sandbox; run this again with "
    "sandbox_permissions set to require_escalated",
    "shell_line": "{program} cannot be started: {cause}. The command is not run by a shell; for a shell line, "
    "write -- sh -c '...'",
    "slow_pattern": "--match took too long on one line; simplify it, above all any repeat inside a repeat",
    "started": "Started watch {id}: {title}",
    "too_many": "{limit} watches are already running, which is the limit; cancel some first",
    "until_changes": "`{command}` every {every}, until its output changes",
    "until_ends": "`{command}`",
    "until_fails": "`{command}` every {every}, until it fails",
    "until_succeeds": "`{command}` every {every}, until it succeeds",
}
