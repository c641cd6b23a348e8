"""PostgreSQL through asyncpg, directly or behind a pooler."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NoReturn, Self

import asyncpg
import sqlalchemy
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.ext.asyncio import create_async_engine

from tienlen_lobby.store.connection import Conflict, Connection, Result, Unreachable
from tienlen_lobby.store.postgres_urls import connect_arguments
from tienlen_lobby.store.statements import Compiler, joined
from tienlen_runtime.errors import StartupError
from tienlen_runtime.logs import log

# Set in each transaction, because a pooler shares sessions. A frozen replica loses its locks after
# the idle timeout, so a lock is worth waiting a little longer than that for.
BEGIN = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '2s';
    SET LOCAL lock_timeout = '3s'"""
CHANNEL = "tienlen"

# Every query is a lookup or a page along an index. A prepared plan is kept while its tables grow,
# so one that scans or hashes a table because it was small at the time would come to cost dearly.
_PLAN_BY_INDEX = """
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET jit = off"""
_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
# The SQLSTATE classes of bad data and bad SQL: our fault, and no outage.
_OUR_FAULTS = ("22", "42")
_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 5
_POOL_WAIT_SECONDS = 5
_LISTEN_CHECK_SECONDS = 5


class _Connection(Connection):
    is_postgres = True
    _compiler = Compiler(PGDialect_asyncpg(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]

    def __init__(self, session: "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]") -> None:
        super().__init__()
        self._session = session
        self._held: list[tuple[str, list[object]]] | None = None

    @asynccontextmanager
    async def in_one_trip(self) -> AsyncIterator[None]:
        held: list[tuple[str, list[object]]] = []
        self._held = held
        try:
            yield
        finally:
            self._held = None
        if held:
            sql = joined(tuple((sql, len(arguments)) for sql, arguments in held))
            await self._session.execute(sql, *(each for _, some in held for each in some))

    async def _fetch(self, sql: str, arguments: list[object]) -> Sequence[Any]:
        return await self._session.fetch(sql, *arguments)

    async def _execute(self, sql: str, arguments: list[object]) -> int:
        count = (await self._session.execute(sql, *arguments)).rpartition(" ")[2]
        return int(count) if count.isdigit() else 0

    async def _execute_many(self, sql: str, arguments: list[list[object]]) -> None:
        if self._held is None:
            await self._session.executemany(sql, arguments)
        else:
            self._held += [(sql, each) for each in arguments]


class Postgres:
    """`pooled` says that a pooler such as PgBouncer is in the way, so nothing can be heard."""

    def __init__(
        self, arguments: dict[str, Any], pool: "asyncpg.Pool[asyncpg.Record]", *, pooled: bool
    ) -> None:
        self.pooled = pooled
        self._arguments = arguments
        self._pool = pool

    @classmethod
    async def connect(cls, url: str, pool_size: int) -> Self:
        try:
            arguments = connect_arguments(url)
            arguments |= {"timeout": _CONNECT_SECONDS, "command_timeout": _STATEMENT_SECONDS}
            pooled = await _is_pooled(arguments)
        except ValueError as error:
            # Only a certificate's fault is safe to repeat: any other may quote the password.
            cause = Unreachable(error) if isinstance(error, OSError) else "its URL is malformed"
            raise StartupError(f"cannot reach the database: {cause}") from None
        except _ERRORS as error:
            raise StartupError(f"cannot reach the database: {Unreachable(error)}") from None
        if pooled:
            # The next transaction may run in another session, so no statement is kept or named.
            arguments["statement_cache_size"] = 0
        pool = await asyncpg.create_pool(
            **arguments,
            min_size=0,
            max_size=pool_size,
            init=None if pooled else _plan_by_index,
            reset=_as_is,
        )
        return cls(arguments, pool, pooled=pooled)

    async def run(
        self, work: Callable[[Connection], Awaitable[Result]], *, atomic: bool, writes: bool
    ) -> Result:
        try:
            async with asyncio.timeout(_POOL_WAIT_SECONDS):
                session = await self._pool.acquire()
            try:
                # A pooler may hand each round trip outside a transaction to another session, and
                # a statement takes two.
                if atomic or self.pooled:
                    return await _in_transaction(session, work)
                return await work(_Connection(session))
            except TimeoutError:
                # Releasing it would wait for the silent server, and its fellows are no better.
                _drop(session)
                await self._pool.expire_connections()
                raise
            finally:
                await self._pool.release(session, timeout=_STATEMENT_SECONDS)
        except asyncpg.IntegrityConstraintViolationError as error:
            raise Conflict(error.sqlstate) from None
        except _ERRORS as error:
            if (getattr(error, "sqlstate", None) or "").startswith(_OUR_FAULTS):
                raise
            raise Unreachable(error) from None

    async def wait_for_turn(self) -> None:
        with suppress(*_ERRORS):  # Whoever has real work will report it.
            async with self._pool.acquire(timeout=_POOL_WAIT_SECONDS):
                pass

    async def run_on_sqlalchemy(self, work: Callable[[sqlalchemy.Connection], Result]) -> Result:
        engine = create_async_engine(
            "postgresql+asyncpg://",
            poolclass=sqlalchemy.NullPool,
            connect_args=self._arguments
            | {
                "command_timeout": None,  # Building an index takes as long as it takes.
                "statement_cache_size": 0,
                "prepared_statement_cache_size": 0,
                "prepared_statement_name_func": lambda: "",
            },
        )
        try:
            async with engine.begin() as connection:
                return await connection.run_sync(work)
        except (sqlalchemy.exc.DBAPIError, *_ERRORS) as error:
            raise Unreachable(getattr(error, "orig", error)) from None
        finally:
            await engine.dispose()

    async def listen(self, hear: Callable[[str], None]) -> NoReturn:
        """Pass on each notification, reconnecting for ever. Polling covers any that are missed."""
        while True:
            try:
                await self._listen_until_lost(hear)
            except _ERRORS as error:
                log.debug("not listening for notifications", cause=type(error).__name__)
            await asyncio.sleep(1)

    async def close(self) -> None:
        with suppress(*_ERRORS):  # The pool then drops its connections without a goodbye.
            await asyncio.wait_for(self._pool.close(), _CONNECT_SECONDS)

    async def _listen_until_lost(self, hear: Callable[[str], None]) -> None:
        connection = await asyncpg.connect(**self._arguments)
        lost = asyncio.Event()
        try:
            connection.add_termination_listener(lambda _connection: lost.set())
            await connection.add_listener(CHANNEL, lambda _c, _pid, _name, text: hear(str(text)))
            while not lost.is_set():
                await connection.execute("SELECT 1")
                with suppress(TimeoutError):
                    await asyncio.wait_for(lost.wait(), _LISTEN_CHECK_SECONDS)
        finally:
            connection.terminate()


async def _in_transaction(
    session: "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]",
    work: Callable[[Connection], Awaitable[Result]],
) -> Result:
    try:
        await session.execute(BEGIN)
        result = await work(_Connection(session))
        await session.execute("COMMIT")
    except TimeoutError:
        raise  # The connection is about to be dropped, which undoes the transaction.
    except BaseException:
        try:
            await session.execute("ROLLBACK")
        except _ERRORS:
            _drop(session)
        raise
    return result


def _drop(session: "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]") -> None:
    with suppress(asyncpg.InterfaceError):  # It was lost already, and the pool has taken it back.
        session.terminate()


async def _plan_by_index(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    await connection.execute(_PLAN_BY_INDEX)


async def _as_is(_connection: object) -> None:
    """No query leaves anything behind, so a connection needs no round trip to reset it."""


async def _is_pooled(arguments: dict[str, Any]) -> bool:
    """Whether a pooler stands in between: it makes up the process id that it gives its clients."""
    connection = await asyncpg.connect(**arguments, statement_cache_size=0)
    try:
        async with connection.transaction():
            backend: int = await connection.fetchval("SELECT pg_backend_pid()")
        return backend != int(connection.get_server_pid())
    finally:
        await connection.close()
