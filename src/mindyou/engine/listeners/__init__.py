"""Hearing replies from the phone: one listener for each bot, who may be heard, and how each listener is doing."""
