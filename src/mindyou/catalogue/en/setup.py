SENTENCES = {
    # Settings and the config file.
    "config_bad_value": "{key}: {cause}",
    "config_faulty": "{cause}. Mend that first, so that no reminder gets a wrong time",
    "config_in_file": "{path}: {cause}",
    "config_no_zone": "cannot tell this machine's time zone ({cause}); set it with `mindyou config set "
    "time_zone Asia/Shanghai`",
    "config_not_toml": '{path} is not valid TOML: {cause}. A line looks like: time_zone = "Asia/Shanghai"',
    "config_operators_key": "{key} can be set only in the server's config file",
    "config_too_deep": "{path} is nested deeper than the limit of {limit}",
    "config_unknown_key": "unknown key {key}; did you mean {nearest}?",
    "config_want_choice": "it must be one of {choices}",
    "config_want_number": "it must be a whole number from {lowest} to {highest}",
    "config_want_sections": "write each as a [[digest_sections]] table in the config file, with a title and either "
    "a note or a command",
    "config_want_text": "it must be text of at most {limit} characters",
    "config_want_window": "it must be two different times, such as 22:00-08:00",
    # `mindyou doctor`.
    "doctor_as_said": "{text}",
    "doctor_fault": "{during}: {cause} ({count}×, last at {at})",
    "doctor_kept": "Requests typed while the store was down, and not stored yet: {count}. They wait in {path}.",
    "doctor_reminders": "{count} open; it is now {now} in {zone}",
    "doctor_skipping": "The store failed a hook just now, so hooks skip it for up to 30 seconds.",
    "doctor_store_sound": "{path} is sound",
    "doctor_clock_behind": (
        "The store was used at {at}, which is in the future. Check this machine's clock. If it is right, the next "
        "prompt or the worker will put the reminders back on time."
    ),
    "doctor_clock_rewound": (
        "A clock ran ahead to {at} and was put back. Reminders that fired early will come again at their own times. "
        "Check any that you set or snoozed meanwhile with `mindyou list`."
    ),
    "doctor_worker_running": "running",
    "doctor_worker_needed": (
        "not running, so nothing reaches your default channel while no agent is open. Start `mindyou worker`, or run"
        " `mindyou service install`"
    ),
    "doctor_worker_stopped": "not running; it is needed only for pushes while no agent is open",
    # `mindyou service`.
    "service_installed": "The worker is running, and starts whenever you log in: {path}",
    "service_linger": "To keep it running while you are logged out, run: loginctl enable-linger",
    "service_uninstalled": "The worker is stopped, and {path} is removed. Your data is kept.",
    "service_not_installed": "The service is not installed.",
    "service_no_program": (
        "{program} was not found, so nothing was installed; have your system start this at login instead: {command}"
    ),
    "service_refused": ("`{command}` failed ({cause}); mend that and try again, or run `mindyou worker` yourself"),
    "service_windows_install": (
        "mindyou installs no service on Windows. To start the worker at login, press Win+R, enter shell:startup, "
        "and make a shortcut in that folder to: {command}"
    ),
    "service_windows_uninstall": (
        "mindyou installs no service on Windows. If you made a shortcut for the worker, press Win+R, enter "
        "shell:startup, and delete it there"
    ),
    # `mindyou token`.
    "tokens_columns": "Id|Owner|Name|Created|Scope",
    "tokens_none": "There are no tokens. `mindyou token create OWNER` makes one.",
    "tokens_not_found": "there is no such token; `mindyou token list` shows the ids of those there are",
    "tokens_revoked": "Token {id} is revoked. Its streams and the browsers that signed in with it end too.",
    "tokens_signed_out": "Browsers of {owner} signed out: {count}.",
    # What the worker prints.
    "worker_started": "mindyou is running, and prints what falls due. Ctrl-C stops it.",
    "worker_empty": ('There are no open reminders. In another terminal, try: mindyou add "stretch in 10 seconds"'),
    "worker_waiting": "{cause}.\nThe worker starts as soon as it can connect. Ctrl-C stops it.",
    "worker_serving_without_store": "{cause}.\nRequests are refused until it can connect.",
    "worker_stopped": "Stopped.",
    "worker_due": "Due #{id}: {title}",
    "worker_nag": "Still not done #{id}: {title}",
    "worker_expired": "Missed #{id}, which has expired: {title}",
    "worker_was_due": "(was due {when})",
    "worker_missed_before": "({count} missed before it)",
    "worker_the_digest": "The digest",
    "worker_push": "{what} → {channel}: {state}",
    "worker_push_explained": "{what} → {channel}: {state} ({cause})",
    "worker_will_retry": "to be tried again",
}
