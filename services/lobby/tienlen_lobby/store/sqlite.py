"""Opening SQLite: one file, one lobby, every commit synced to disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from tienlen_runtime.errors import StartupError

SCHEME = "sqlite:///"
BEGIN = "BEGIN IMMEDIATE"

_PRAGMAS = ("busy_timeout = 5000", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON")


def path_of(url: str) -> Path:
    name = url.removeprefix(SCHEME)
    if name in ("", ":memory:"):
        raise StartupError(f"TIENLEN_DATABASE_URL: SQLite needs a file, as in {SCHEME}tienlen.db")
    return Path(name).expanduser().resolve()


def create_engine(path: Path, **options: Any) -> AsyncEngine:
    try:
        # The file holds live hands and a signing key, so only its owner may read it.
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise StartupError(f"cannot create the database {path}: {error.strerror}") from None
    engine = create_async_engine(URL.create("sqlite+aiosqlite", database=str(path)), **options)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


@contextmanager
def sole_lobby(path: Path) -> Iterator[None]:
    """Refuse a second lobby on one file. The system frees the lock however its holder dies."""
    lock = FileLock(f"{path}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        message = f"another lobby is using {path}; more than one replica needs PostgreSQL"
        raise StartupError(message) from None
    except OSError as error:
        raise StartupError(f"cannot lock the database {path}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
