"""Opening PostgreSQL, directly or through a pooler, from the URLs that providers hand out."""

import asyncio
import os
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qsl, quote, urlencode

import asyncpg
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from tienlen_runtime.logs import log

SCHEME = re.compile(r"(jdbc:)?postgres(ql)?(\+\w+)?://", re.IGNORECASE)
# Set in each transaction, because a pooler shares sessions. A frozen replica loses its locks after
# the idle timeout, so a lock is worth waiting a little longer than that for.
BEGIN = """
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '2s';
    SET LOCAL lock_timeout = '3s'"""
CHANNEL = "tienlen"
ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)

_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 5
_LISTEN_CHECK_SECONDS = 5
# Options of other drivers. asyncpg would send them to the server, which would refuse them.
_FOREIGN_OPTIONS = {
    "channel_binding",
    "connect_timeout",
    "connection_limit",
    "gssencmode",
    "pgbouncer",
    "pool_timeout",
    "schema",
    "supa",
}


def connect_arguments(url: str) -> dict[str, Any]:
    """Translate a libpq, JDBC or SQLAlchemy URL for asyncpg."""
    address, _, query = SCHEME.sub("postgresql://", url, count=1).partition("?")
    options = {name: value for name, value in parse_qsl(query) if name not in _FOREIGN_OPTIONS}
    if (flag := options.pop("ssl", None)) is not None:
        options.setdefault("sslmode", {"true": "require", "false": "disable"}.get(flag, flag))
    arguments: dict[str, Any] = {"timeout": _CONNECT_SECONDS, "command_timeout": _STATEMENT_SECONDS}
    if _trusts_the_system(options):
        arguments["ssl"] = context = ssl.create_default_context()
        if "sslcert" in options:
            context.load_cert_chain(options["sslcert"], options.get("sslkey"))
    arguments["dsn"] = f"{address}?{urlencode(options, quote_via=quote)}"
    return arguments


def _trusts_the_system(options: dict[str, str]) -> bool:
    """Whether to verify the server by the system's authorities, which asyncpg never does itself."""
    root = options.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    if root is None and options.get("sslmode") == "verify-full":
        return not Path("~/.postgresql/root.crt").expanduser().exists()
    return root == "system"


async def is_pooled(arguments: dict[str, Any]) -> bool:
    """Whether a pooler stands in between: it makes up the process id that it gives its clients."""
    connection = await asyncpg.connect(**arguments, statement_cache_size=0)
    try:
        async with connection.transaction():
            backend: int = await connection.fetchval("SELECT pg_backend_pid()")
        return backend != int(connection.get_server_pid())
    finally:
        await connection.close()


def create_engine(arguments: dict[str, Any], *, pooled: bool, **options: Any) -> AsyncEngine:
    if pooled:
        # The next transaction may run in another session, so no statement is kept or named.
        arguments = arguments | {
            "statement_cache_size": 0,
            "prepared_statement_cache_size": 0,
            "prepared_statement_name_func": lambda: "",
        }
    return create_async_engine("postgresql+asyncpg://", connect_args=arguments, **options)


async def listen(arguments: dict[str, Any], hear: Callable[[str], None]) -> NoReturn:
    """Pass on each notification, reconnecting for ever. Polling covers any that are missed."""
    while True:
        try:
            await _listen_until_lost(arguments, hear)
        except ERRORS as error:
            log.debug("not listening for notifications", cause=type(error).__name__)
        await asyncio.sleep(1)


async def _listen_until_lost(arguments: dict[str, Any], hear: Callable[[str], None]) -> None:
    connection = await asyncpg.connect(**arguments)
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
