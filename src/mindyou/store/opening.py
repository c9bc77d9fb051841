"""Opening the store that a home folder or a database URL names. Only the driver that is needed is imported."""

import os

from mindyou.model.errors import MindyouError, StoreUnavailableError
from mindyou.store.database import Database


def connect(home: str, url: str | None, later: bool = False) -> Database:
    """Open PostgreSQL if there is a URL, or else the file in `home`. Its tables are created or upgraded as needed.

    With `later`, PostgreSQL is first contacted by the first call, so the store can be opened while it is down.
    """
    if url:
        return connect_shared(url, later)
    from mindyou.store.sqlite.database import SQLite

    return SQLite(local_path(home))


def local_path(home: str) -> str:
    return os.path.join(home, "mindyou.db")


def connect_shared(url: str, later: bool = False) -> Database:
    if not url.startswith(("postgresql://", "postgres://")):
        raise MindyouError("invalid_config", "store.postgres_other_url", field="database_url")
    try:
        from mindyou.store.postgres.database import PostgreSQL
    except ImportError as error:
        raise StoreUnavailableError("store.postgres_no_driver") from error
    return PostgreSQL(url, later)
