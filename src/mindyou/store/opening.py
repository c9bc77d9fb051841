"""Opening the store that a home folder or a database URL names. Only the driver that is needed is imported."""

import os

from mindyou.model.errors import MindyouError, StoreUnavailableError
from mindyou.store.database import Database


def connect(home: str, url: str | None) -> Database:
    if url:
        return connect_shared(url)
    from mindyou.store.sqlite.database import SQLite

    return SQLite(local_path(home))


def local_path(home: str) -> str:
    return os.path.join(home, "mindyou.db")


def connect_shared(url: str) -> Database:
    if not url.startswith(("postgresql://", "postgres://")):
        raise MindyouError("invalid_config", "postgres.other_url", field="database_url")
    try:
        from mindyou.store.postgres.database import PostgreSQL
    except ImportError as error:
        raise StoreUnavailableError("postgres.no_driver") from error
    return PostgreSQL(url)
