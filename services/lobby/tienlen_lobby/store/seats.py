"""Who has a seat at which live table."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, func, select

from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.schema import seats, tables


async def add(db: Connection, table_id: str, player_id: str, *, busy: bool) -> bool:
    """False when the database refuses the player a second table with people."""
    row = {"player_id": player_id, "table_id": table_id, "busy": busy}
    return bool(await db.run(db.insert(seats).on_conflict_do_nothing(), row))


async def remove(db: Connection, table_id: str, player_ids: Collection[str]) -> None:
    if player_ids:
        here = delete(seats).where(seats.c.table_id == table_id)
        await db.run(here.where(seats.c.player_id.in_(player_ids)))


async def busy(db: Connection, player_ids: Collection[str]) -> set[str]:
    theirs = select(seats.c.player_id).where(seats.c.player_id.in_(player_ids))
    return set(await db.values(theirs.where(seats.c.busy)))


async def tables_of(db: Connection, player_id: str) -> Sequence[str]:
    return await db.values(select(seats.c.table_id).where(seats.c.player_id == player_id))


async def count_idle(db: Connection, player_id: str, kind: int) -> int:
    """The player's seats at one kind of table that leave them free to sit elsewhere."""
    theirs = select(func.count()).select_from(seats.join(tables))
    theirs = theirs.where(seats.c.player_id == player_id, tables.c.kind == kind, ~seats.c.busy)
    return int(await db.value(theirs))
