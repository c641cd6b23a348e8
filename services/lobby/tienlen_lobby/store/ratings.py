"""Each player's skill at each size of table."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select, tuple_

from tienlen_lobby.store.connection import Connection, Row
from tienlen_lobby.store.schema import players, ratings


class Skill(NamedTuple):
    mu: float
    sigma: float
    value: int
    hands: int


async def get_all(db: Connection, player_ids: Collection[str], seats: int) -> dict[str, Skill]:
    rows = await db.rows(
        select(ratings).where(ratings.c.player_id.in_(player_ids), ratings.c.seats == seats)
    )
    return {row.player_id: Skill(row.mu, row.sigma, row.value, row.hands) for row in rows}


async def put_all(db: Connection, skills: Mapping[str, Skill], seats: int) -> None:
    insert = db.insert(ratings)
    upsert = insert.on_conflict_do_update(
        index_elements=ratings.primary_key, set_={f: insert.excluded[f] for f in Skill._fields}
    )
    rows = [skill._asdict() | {"player_id": each, "seats": seats} for each, skill in skills.items()]
    if rows:
        await db.run(upsert, rows)


async def best(
    db: Connection, seats: int, after: tuple[int, str] | None, limit: int
) -> Sequence[Row]:
    """(`value`, `player_id`) of the best players in good standing."""
    key = (ratings.c.value, ratings.c.player_id)
    page = select(*key).join(players).where(ratings.c.seats == seats)
    page = page.where(~players.c.banned, ~players.c.deleted)
    if after:
        page = page.where(tuple_(*key) < after)
    return await db.rows(page.order_by(*(column.desc() for column in key)).limit(limit))
