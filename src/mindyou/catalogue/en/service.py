SENTENCES = {
    "installed": "The worker is running, and starts whenever you log in: {path}",
    "linger": "To keep it running while you are logged out, run: loginctl enable-linger",
    "uninstalled": "The worker is stopped, and {path} is removed. Your data is kept.",
    "not_installed": "The service is not installed.",
    "no_program": (
        "{program} was not found, so nothing was installed; have your system start this at login instead: {command}"
    ),
    "refused": ("`{command}` failed ({cause}); mend that and try again, or run `mindyou worker` yourself"),
    "windows_install": (
        "mindyou installs no service on Windows. To start the worker at login, press Win+R, enter shell:startup, "
        "and make a shortcut in that folder to: {command}"
    ),
    "windows_uninstall": (
        "mindyou installs no service on Windows. If you made a shortcut for the worker, press Win+R, enter "
        "shell:startup, and delete it there"
    ),
}
