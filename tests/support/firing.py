from mindyou.engine.reminders import firing


def fire_all_due(runtime, owner=None):
    """Firing alone, without the rest of what a worker does. Returns how many fired."""
    return sum(iter(lambda: firing.fire_batch(runtime, owner), 0))
