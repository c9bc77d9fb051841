SENTENCES = {
    "as_said": "{text}",
    "fault": "{during}: {cause} ({count}×, last at {at})",
    "reminders": "{count} open; it is now {now} in {zone}",
    "store_sound": "{path} is sound",
    "worker_running": "running",
    "worker_stopped": "not running; it is needed only for pushes while no agent is open",
}
