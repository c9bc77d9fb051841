SENTENCES = {
    "started": "mindyou is running, and prints what falls due. Ctrl-C stops it.",
    "empty": ('There are no open reminders. In another terminal, try: mindyou add "stretch in 10 seconds"'),
    "stopped": "Stopped.",
    "due": "Due #{id}: {title}",
    "nag": "Still not done #{id}: {title}",
    "expired": "Missed #{id}, which has expired: {title}",
    "was_due": "(was due {when})",
    "missed_before": "({count} missed before it)",
    "the_digest": "The digest",
    "push": "{what} → {channel}: {state}",
    "push_explained": "{what} → {channel}: {state} ({cause})",
    "will_retry": "to be tried again",
}
