"""Who is online: a row for each player and replica, which counts while the replica's lease does."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, delete, exists, func, select, tuple_

from tienlen_lobby.store import blocks
from tienlen_lobby.store.connection import Connection, Row
from tienlen_lobby.store.schema import players, presence, replicas, seats


def is_online(player_id: ColumnElement[str], now: int) -> ColumnElement[bool]:
    return exists().where(
        presence.c.player_id == player_id,
        presence.c.replica_id == replicas.c.id,
        replicas.c.lease_until > now,
    )


async def online(db: Connection, player_ids: Collection[str], now: int) -> set[str]:
    chosen = select(players.c.id).where(players.c.id.in_(player_ids))
    return set(await db.values(chosen.where(is_online(players.c.id, now))))


async def count(db: Connection, now: int) -> int:
    """A player on two replicas counts once."""
    everyone = select(func.count(presence.c.player_id.distinct()))
    live = everyone.join(replicas, replicas.c.id == presence.c.replica_id)
    return int(await db.value(live.where(replicas.c.lease_until > now)))


async def put(db: Connection, replica_id: str, platforms: Mapping[str, int], now: int) -> None:
    names = select(players.c.id, players.c.search_name).where(players.c.id.in_(platforms))
    rows = [
        {
            "player_id": player_id,
            "replica_id": replica_id,
            "search_name": search_name,
            "platform": platforms[player_id],
            "since": now,
        }
        for player_id, search_name in await db.rows(names)
    ]
    insert = db.insert(presence)
    latest = {"platform": insert.excluded.platform, "since": insert.excluded.since}
    if rows:
        upsert = insert.on_conflict_do_update(index_elements=presence.primary_key, set_=latest)
        await db.run(upsert, rows)


async def remove(db: Connection, replica_id: str, player_ids: Collection[str]) -> None:
    ours = delete(presence).where(presence.c.replica_id == replica_id)
    await db.run(ours.where(presence.c.player_id.in_(player_ids)))


async def page(
    db: Connection, viewer_id: str, folded: str, after: tuple[str, str] | None, limit: int, now: int
) -> Sequence[Row]:
    """(`search_name`, `player_id`, `platform`, `busy`) of the others whom the viewer may see."""
    key = (presence.c.search_name, presence.c.player_id)
    later, its_replica = presence.alias(), replicas.alias()
    has_later_connection = exists().where(
        later.c.player_id == presence.c.player_id,
        tuple_(later.c.since, later.c.replica_id) > tuple_(presence.c.since, presence.c.replica_id),
        later.c.replica_id == its_replica.c.id,
        its_replica.c.lease_until > now,
    )
    busy = exists().where(seats.c.player_id == presence.c.player_id, seats.c.busy)
    listed = (
        select(*key, presence.c.platform, busy.label("busy"))
        .join(replicas, replicas.c.id == presence.c.replica_id)
        .join(players, players.c.id == presence.c.player_id)
        .where(replicas.c.lease_until > now, ~has_later_connection)
        .where(~players.c.banned, ~players.c.deleted, players.c.id != viewer_id)
        .where(~blocks.between(viewer_id, presence.c.player_id))
    )
    if folded:
        listed = listed.where(presence.c.search_name.contains(folded, autoescape=True))
    if after:
        listed = listed.where(tuple_(*key) > after)
    return await db.rows(listed.order_by(*key).limit(limit))
