SENTENCES = {
    "not_on_path": "mindyou is not on PATH, so the skill cannot list or close reminders; add its folder to PATH",
    "review": "Start CodeBuddy again, and approve mindyou's hooks in /hooks. Timed reminders come at your next "
    "prompt, or by push (`mindyou channel add`).",
    "untested": "This follows CodeBuddy's documentation, and has not been tested in CodeBuddy or WorkBuddy.",
}
