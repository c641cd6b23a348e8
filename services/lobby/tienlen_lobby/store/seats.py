"""Who has a seat at which live table."""

from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, delete, func, select

from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.schema import seats, tables
from tienlen_lobby.store.statements import Upsert, among

_REMOVE = delete(seats).where(
    seats.c.table_id == bindparam("table_id"), among(seats.c.player_id, "ids")
)
_BUSY = select(seats.c.player_id).where(among(seats.c.player_id, "ids"), seats.c.busy)
_THEIRS = seats.c.player_id == bindparam("player_id")
_TABLES = select(seats.c.table_id).where(_THEIRS)
_COUNT_IDLE = (
    select(func.count())
    .select_from(seats.join(tables))
    .where(_THEIRS, tables.c.kind == bindparam("kind"), ~seats.c.busy)
)


async def add(db: Connection, table_id: str, player_id: str, *, busy: bool) -> bool:
    """False when the database refuses the player a second table with people."""
    return bool(await db.run(Upsert(seats), player_id=player_id, table_id=table_id, busy=busy))


async def remove(db: Connection, table_id: str, player_ids: Collection[str]) -> None:
    if player_ids:
        await db.run(_REMOVE, table_id=table_id, ids=player_ids)


async def busy(db: Connection, player_ids: Collection[str]) -> set[str]:
    return set(await db.values(_BUSY, ids=player_ids))


async def tables_of(db: Connection, player_id: str) -> Sequence[str]:
    return await db.values(_TABLES, player_id=player_id)


async def count_idle(db: Connection, player_id: str, kind: int) -> int:
    """The player's seats at one kind of table that leave them free to sit elsewhere."""
    return int(await db.value(_COUNT_IDLE, player_id=player_id, kind=kind))
