"""Drop-ins for the systems that mindyou replaces. They load on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mindyou.compat.bach import ReminderInjector
    from mindyou.compat.hermes_tasks import add_task, cancel_task, complete_task, list_tasks
    from mindyou.compat.mini_agent import ReminderManager

__all__ = ["ReminderInjector", "ReminderManager", "add_task", "cancel_task", "complete_task", "list_tasks"]

_MODULES = {"ReminderInjector": "bach", "ReminderManager": "mini_agent"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'mindyou.compat' has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_MODULES.get(name, 'hermes_tasks')}", fromlist=[name]), name)
