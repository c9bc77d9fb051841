SENTENCES = {
    "bad_value": "{key}: {cause}",
    "faulty": "{cause}. Mend that first, so that no reminder gets a wrong time",
    "in_file": "{path}: {cause}",
    "no_zone": "cannot tell this machine's time zone ({cause}); set it with `mindyou config set "
    "time_zone Asia/Shanghai`",
    "not_toml": '{path} is not valid TOML: {cause}. A line looks like: time_zone = "Asia/Shanghai"',
    "operators_key": "{key} can be set only in the server's config file",
    "too_deep": "{path} is nested deeper than the limit of {limit}",
    "unknown_key": "unknown key {key}; did you mean {nearest}?",
    "want_choice": "it must be one of {choices}",
    "want_number": "it must be a whole number from {lowest} to {highest}",
    "want_sections": "write each as a [[digest_sections]] table in the config file, with a title and either "
    "a note or a command",
    "want_text": "it must be text of at most {limit} characters",
    "want_window": "it must be two different times, such as 22:00-08:00",
}
