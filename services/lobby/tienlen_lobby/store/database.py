"""Connections and transactions, the same on SQLite and PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import exc
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from tienlen_lobby.dependency import Dependency
from tienlen_lobby.metrics import DATABASE_IN_USE, DATABASE_POOL_SIZE
from tienlen_lobby.store import postgres, sqlite
from tienlen_lobby.store.connection import Connection, Notice
from tienlen_lobby.tasks import Tasks
from tienlen_runtime.errors import OUTAGE_MESSAGE, ApiError, StartupError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Work = Callable[Concatenate[Connection, Arguments], Awaitable[Result]]

_POOL_WAIT_SECONDS = 5
_RECYCLE_SECONDS = 1800
_FAILURES = (exc.DBAPIError, exc.TimeoutError, sqlite3.DatabaseError, *postgres.ERRORS)
# The SQLSTATE classes of bad data, a broken constraint and bad SQL: our fault, and no outage.
_OUR_FAULTS = ("22", "23", "42")


class DatabaseUnavailable(ApiError):
    """If a commit was under way, it may or may not have happened."""

    def __init__(self, cause: str) -> None:
        super().__init__("UNAVAILABLE", OUTAGE_MESSAGE)
        self.cause = cause


class Database:
    """Runs store functions. None is interrupted by its caller's cancellation.

    Exactly one of `path` and `postgres_arguments` is set. `pooled` says that a pooler such as
    PgBouncer is in the way, so notifications cannot be heard.
    """

    def __init__(
        self,
        engine: AsyncEngine,
        tasks: Tasks,
        *,
        path: Path | None = None,
        postgres_arguments: dict[str, Any] | None = None,
        pooled: bool = False,
    ) -> None:
        self.path = path
        self.postgres_arguments = postgres_arguments
        self.pooled = pooled
        self.health = Dependency("database")
        self.on_notice: Callable[[Notice], None] = lambda _notice: None
        self._engine = engine
        self._tasks = tasks
        self._begin = sqlite.BEGIN if path else postgres.BEGIN
        # SQLite has one writer at a time, and makes the others poll. Queueing here is quicker.
        self._writer: AbstractAsyncContextManager[object] = (
            asyncio.Lock() if path else nullcontext()
        )

    def read(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Awaitable[Result]:
        """Run queries, each of which sees all that has been committed."""
        # A pooler may hand each round trip outside a transaction to another session, and a
        # statement takes two.
        return self._tasks.shield(
            self._run(lambda db: work(db, *args, **kwargs), atomic=self.pooled, writes=False)
        )

    def write(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Awaitable[Result]:
        """Run one transaction, which is durable when this returns. It must make no RPC.

        To avoid deadlocks, lock players first and then a table, each in the order of their ids.
        """
        return self._tasks.shield(
            self._run(lambda db: work(db, *args, **kwargs), atomic=True, writes=True)
        )

    def write_at_once(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Awaitable[Result]:
        """Run statements that each commit alone, so a frozen replica is left holding no lock."""
        return self._tasks.shield(
            self._run(lambda db: work(db, *args, **kwargs), atomic=self.pooled, writes=True)
        )

    async def _run(
        self, work: Callable[[Connection], Awaitable[Result]], *, atomic: bool, writes: bool
    ) -> Result:
        try:
            async with self._writer if writes else nullcontext(), self._engine.connect() as raw:
                connection = Connection(raw)
                with DATABASE_IN_USE.track_inprogress():
                    async with self._transaction(raw) if atomic else nullcontext():
                        result = await work(connection)
        except _FAILURES as error:
            cause = getattr(error, "orig", error)
            state = getattr(cause, "sqlstate", None) or ""
            if isinstance(error, exc.IntegrityError) or state.startswith(_OUR_FAULTS):
                raise
            self.health.failed(_one_line(cause))
            raise DatabaseUnavailable(_one_line(cause)) from None
        self.health.answered()
        for notice in connection.notices:
            self.on_notice(notice)
        return result

    @asynccontextmanager
    async def _transaction(self, connection: AsyncConnection) -> AsyncIterator[None]:
        # The engine autocommits and the driver is told directly, since neither driver's own BEGIN
        # will do: SQLite's takes the write lock too late, and the timeouts would cost a round trip.
        driver: Any = (await connection.get_raw_connection()).driver_connection
        try:
            await driver.execute(self._begin)
            yield
            await driver.execute("COMMIT")
        except BaseException:
            try:
                await driver.execute("ROLLBACK")
            except (*_FAILURES, ValueError):  # aiosqlite's word for a closed connection.
                await connection.invalidate()
            raise


@asynccontextmanager
async def open_database(url: str, pool_size: int, tasks: Tasks) -> AsyncIterator[Database]:
    """Open the database at `url`. Failing to reach it in the body is a `StartupError`."""
    options = {
        "isolation_level": "AUTOCOMMIT",
        "skip_autocommit_rollback": True,
        "hide_parameters": True,
        "pool_size": pool_size,
        "max_overflow": 0,
        "pool_timeout": _POOL_WAIT_SECONDS,
        "pool_recycle": _RECYCLE_SECONDS,
    }
    url = url.strip()
    if url.startswith(sqlite.SCHEME):
        path = sqlite.path_of(url)
        engine = sqlite.create_engine(path, **options)
        database = Database(engine, tasks, path=path)
    elif postgres.SCHEME.match(url):
        try:
            arguments = postgres.connect_arguments(url)
            pooled = await postgres.is_pooled(arguments)
        except ValueError as error:
            # Only a certificate's fault is safe to repeat: any other may quote the password.
            cause = _one_line(error) if isinstance(error, OSError) else "its URL is malformed"
            raise StartupError(f"cannot reach the database: {cause}") from None
        except postgres.ERRORS as error:
            raise StartupError(f"cannot reach the database: {_one_line(error)}") from None
        engine = postgres.create_engine(arguments, pooled=pooled, **options)
        database = Database(engine, tasks, postgres_arguments=arguments, pooled=pooled)
    else:
        raise StartupError("TIENLEN_DATABASE_URL: it must start with sqlite:/// or postgresql://")
    DATABASE_POOL_SIZE.set(pool_size)
    try:
        yield database
    except DatabaseUnavailable as error:
        raise StartupError(f"cannot use the database: {error.cause}") from None
    finally:
        await tasks.finish()
        await engine.dispose()


def _one_line(error: BaseException) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
