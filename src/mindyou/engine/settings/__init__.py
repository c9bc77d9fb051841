"""The config file, each owner's own settings, and the switch."""
