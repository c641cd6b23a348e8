"""Refresh tokens, of which only hashes are kept, and SQLite's own signing key."""

from sqlalchemy import delete, insert, select

from tienlen_lobby.store.connection import Connection, Row
from tienlen_lobby.store.schema import sessions, signing_key


async def add(db: Connection, token_hash: bytes, player_id: str, expires_at: int | None) -> None:
    row = {"token_hash": token_hash, "player_id": player_id, "expires_at": expires_at}
    await db.run(insert(sessions), row)


async def find(db: Connection, token_hash: bytes) -> Row | None:
    return await db.row(select(sessions).where(sessions.c.token_hash == token_hash))


async def end_all(db: Connection, player_id: str) -> None:
    await db.run(delete(sessions).where(sessions.c.player_id == player_id))


async def purge(db: Connection, before: int) -> int:
    return await db.purge(sessions, sessions.c.expires_at < before)


async def kept_signing_key(db: Connection, candidate: str) -> str:
    """The database's key. The first candidate offered becomes it."""
    await db.run(db.insert(signing_key).on_conflict_do_nothing(), {"id": 1, "secret": candidate})
    key: str = await db.value(select(signing_key.c.secret))
    return key
