"""Replicas' leases, and the record of when moves could not be taken."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import case, delete, func, insert, or_, select, text, update

from tienlen_lobby.clock import Clock, milliseconds
from tienlen_lobby.store.connection import Connection, Row
from tienlen_lobby.store.schema import players, presence, replicas, uptime


class Beat(NamedTuple):
    id: str
    beat_at: int
    lease_until: int
    troubled_at: int
    players: int


async def set_clock(db: Connection, clock: Clock) -> None:
    """Set `clock` by the database's. SQLite's is this machine's."""
    asked_at = time.monotonic()
    query = text("SELECT extract(epoch FROM clock_timestamp())")
    clock.set(milliseconds(await db.value(query) if db.is_postgres else time.time()), asked_at)


async def renew(db: Connection, beat: Beat) -> bool:
    """Renew a lease. False when there was none, so the replica's players are not on record."""
    if await db.run(update(replicas).where(replicas.c.id == beat.id).values(beat._asdict())):
        return True
    await db.run(insert(replicas), beat._asdict())
    return False


async def note_healthy(db: Connection, now: int, longest_gap: int) -> None:
    """Record that moves can be taken. After a longer gap than this, an outage has just ended."""
    after_gap = uptime.c.healthy_at < now - longest_gap
    recovered_at = case((after_gap, now), else_=uptime.c.recovered_at)
    later = update(uptime).where(uptime.c.healthy_at < now)
    await db.run(later.values(healthy_at=now, recovered_at=recovered_at))


async def everyone(db: Connection) -> Sequence[Row]:
    return await db.rows(select(replicas).order_by(replicas.c.id))


async def serving(db: Connection, player_ids: Collection[str], also: str) -> Sequence[Row]:
    """The replicas that these players are connected to, lapsed or not, and one more."""
    theirs = select(presence.c.replica_id).where(presence.c.player_id.in_(player_ids))
    return await db.rows(
        select(replicas).where(or_(replicas.c.id.in_(theirs), replicas.c.id == also))
    )


async def last_outage(db: Connection, player_ids: Collection[str]) -> int:
    """When all replicas last came back, or one of these players last lost theirs."""
    stranded = select(func.max(players.c.stranded_at)).where(players.c.id.in_(player_ids))
    return max(await db.value(select(uptime.c.recovered_at)), await db.value(stranded) or 0)


async def reap(db: Connection, replica_id: str, now: int) -> Sequence[str]:
    """Remove a replica whose lease has lapsed, and say whom that leaves stranded."""
    lapsed = select(replicas.c.lease_until).where(
        replicas.c.id == replica_id, replicas.c.lease_until <= now
    )
    lapsed_at = await db.value(lapsed.with_for_update(skip_locked=True))
    if lapsed_at is None:
        return []
    theirs = presence.c.replica_id == replica_id
    in_order = select(players.c.id).where(
        players.c.id.in_(select(presence.c.player_id).where(theirs)),
        players.c.stranded_at < lapsed_at,
    )
    locked = in_order.order_by(players.c.id).with_for_update(key_share=True)
    await db.run(update(players).where(players.c.id.in_(locked)).values(stranded_at=lapsed_at))
    await db.run(delete(replicas).where(replicas.c.id == replica_id))
    return await db.values(delete(presence).where(theirs).returning(presence.c.player_id))
