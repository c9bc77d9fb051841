"""Waiting for a condition, with a failure that shows what was there instead."""

import time

# Hosts start slowly on a busy machine. Only a failing test ever waits this long.
PATIENCE = 120


def wait_until(condition, what, evidence=str, timeout=PATIENCE):
    """Return the first true value of `condition()`. On timeout, fail with `what` and the text of `evidence()`."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what}.\n{evidence()}")
        time.sleep(0.1)
    return value
