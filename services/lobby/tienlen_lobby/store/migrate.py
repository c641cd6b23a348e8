"""Bringing the schema up to date."""

import asyncio
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select, text

from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.database import Database
from tienlen_runtime.errors import StartupError

_SCRIPTS = Path(__file__).parent / "migrations"
_ADVISORY_LOCK = int.from_bytes(b"tienlen")


def latest_revision() -> str:
    """Revisions are numbers of four digits, so they compare as text."""
    return ScriptDirectory(_SCRIPTS).get_current_head() or ""


async def migrate(database: Database) -> tuple[str, str]:
    """Apply what is missing in one transaction, and give the revisions before and after.

    Several processes may run this at once. A schema from a later release is left alone.
    """
    latest = latest_revision()
    try:
        while True:
            found = await database.write(_upgrade_unless_locked, latest)
            if found is not None:
                return found, max(found, latest)
            await asyncio.sleep(0.2)
    except sqlalchemy.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise StartupError(f"cannot migrate the database: {cause}") from None


async def require_current(database: Database) -> None:
    """A later schema will do, so that a release can be rolled back."""
    if await database.read(_revision) < latest_revision():
        raise StartupError("the database's schema is out of date: run `tienlen migrate` first")


async def _upgrade_unless_locked(db: Connection, latest: str) -> str | None:
    if db.is_postgres:
        if not await db.value(select(func.pg_try_advisory_xact_lock(_ADVISORY_LOCK))):
            return None
        # Loading the scripts on a throttled pod can outlast the usual limit.
        await db.run(text("SET LOCAL idle_in_transaction_session_timeout = '60s'"))
    found = await _revision(db)
    if found < latest:
        await db.run_sync(_upgrade)
    return found


async def _revision(db: Connection) -> str:
    return await db.run_sync(lambda c: MigrationContext.configure(c).get_current_revision() or "")


def _upgrade(connection: sqlalchemy.Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
