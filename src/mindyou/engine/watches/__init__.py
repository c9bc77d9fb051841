"""Watches: starting one, the detached process that runs it, and the things that it can wait for."""
