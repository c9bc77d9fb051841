"""What `worker`, `serve` and `mcp` do while their store is down, or after a later mindyou has upgraded it."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from mindyou.engine.runtime import Runtime
from mindyou.engine.settings import config_file
from mindyou.engine.settings.loading import config_path
from mindyou.model.errors import MindyouError
from mindyou.model.settings import Settings
from mindyou.store.database import time_limit

_CHECK_SECONDS = 1.0


def settings_without_store(runtime: Runtime) -> Settings:
    """The config file's settings, without the owner's own choices, which are in the store."""
    return Settings(**config_file.read(config_path(runtime.home)))


@contextlib.contextmanager
def stop_on_newer_format(runtime: Runtime, stop: Callable[[MindyouError], None]) -> Iterator[None]:
    """Call `stop`, on another thread, if a later mindyou upgrades the store during the block.

    The block then ends by raising the same `store_too_new` error. Any other failure of the store may pass, and is
    left to the calls that meet it.
    """
    ended = threading.Event()
    found: list[MindyouError] = []

    def watch() -> None:
        while not found and not ended.wait(_CHECK_SECONDS):
            try:
                with time_limit(_CHECK_SECONDS):
                    runtime.db.check_format()
            except MindyouError as error:
                if error.code == "store_too_new":
                    found.append(error)
                    stop(error)

    threading.Thread(target=watch, name="mindyou-format", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
    if found:
        raise found[0]
