SENTENCES = {
    "bad_sender": "a sender is written `platform:id`, as in `telegram:12345`",
    "description": "Reminders that come back at the right moment",
    "disabled": "{path} lists mindyou under plugins.disabled, so it does not run; `hermes plugins enable mindyou`",
    "gateway": "On a chat platform each sender has reminders of their own; to share yours, run "
    "`mindyou config set local_senders PLATFORM:ID`. Timed reminders reach a chat by a channel, or by: "
    'hermes cron create "every 1m" --no-agent --script mindyou-due.py --deliver PLATFORM',
    "restart": "Start Hermes again to use it.",
}
