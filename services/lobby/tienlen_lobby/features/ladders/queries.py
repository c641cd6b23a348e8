"""Pages and counts along a ladder. All time and a season differ only in the table they read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    Table,
    and_,
    bindparam,
    exists,
    func,
    literal_column,
    null,
    or_,
    select,
    text,
    true,
    tuple_,
    update,
)

from tienlen.v1.moderation_pb2 import SANCTION_KIND_RATED_BAR
from tienlen_lobby.database.connection import Connection
from tienlen_lobby.database.schema import (
    SET_APART,
    ceilings,
    players,
    ratings,
    sanctions,
    season_ratings,
)
from tienlen_lobby.database.statements import Row, Upsert, among, place, place_values

Key = tuple[bool, int, str]
"""Whether a rating is established, its value, and its player's id. The highest comes first."""


class Ladder(NamedTuple):
    seats: int
    season_id: str = ""
    without_bots: bool = False
    frozen: bool = False
    only: tuple[str, ...] = ()
    """If there are any, the ids of the only players on it."""

    @property
    def shape(self) -> "Ladder":
        """All ladders of one shape share their statements."""
        return self._replace(
            seats=0, season_id="any" if self.season_id else "", only=("any",) if self.only else ()
        )

    @property
    def table(self) -> Table:
        return season_ratings if self.season_id else ratings

    @property
    def shared_parts(self) -> int:
        """How many leading parts of the key all its rows share: a season lists the established.

        A page must not compare those, or SQLite would sort all the rows beyond its place.
        """
        return 1 if self.season_id else 0

    @property
    def parameters(self) -> dict[str, object]:
        return {"at_seats": self.seats, "season": self.season_id, "only": self.only}


def _key(ladder: Ladder) -> tuple[ColumnElement[Any], ...]:
    return ladder.table.c.established, ladder.table.c.value, ladder.table.c.player_id


def _on(ladder: Ladder) -> ColumnElement[bool]:
    at_size = ladder.table.c.seats == bindparam("at_seats")
    if ladder.only:
        # The sum hides the ladder's index, along which SQLite would search everyone for these few.
        at_size = ladder.table.c.seats + literal_column("0") == bindparam("at_seats", type_=Integer)
        at_size = and_(at_size, among(ladder.table.c.player_id, "only"))
    if ladder.season_id:
        return and_(season_ratings.c.season_id == bindparam("season"), at_size)
    return and_(at_size, ratings.c.hands > literal_column("0"))


def _qualified(ladder: Ladder) -> ColumnElement[bool]:
    if ladder.frozen:
        return and_(season_ratings.c.established == true(), season_ratings.c.rank.is_not(None))
    return season_ratings.c.established == true() if ladder.season_id else true()


def _left_out(ladder: Ladder) -> ColumnElement[bool]:
    """Of a row of `players`."""
    barred = exists().where(
        sanctions.c.player_id == players.c.id,
        sanctions.c.kind == SANCTION_KIND_RATED_BAR,
        sanctions.c.ended_at.is_(None),
    )
    causes: list[ColumnElement[bool]] = [players.c.deleted]
    if not ladder.frozen:
        causes += [players.c.banned, and_(players.c.sanctions.is_not(None), barred)]
    return or_(*causes, *[players.c.bot] * ladder.without_bots)


def _ranked(ladder: Ladder) -> ColumnElement[bool]:
    """For reading many rows: the few who are left out are found once, by their own index."""
    few = select(players.c.id).where(text(f"({SET_APART})"), _left_out(ladder))
    return and_(_on(ladder), _qualified(ladder), ladder.table.c.player_id.not_in(few))


@lru_cache
def _page(ladder: Ladder, *, upwards: bool, later: bool) -> Select[*tuple[Any, ...]]:
    key, table = _key(ladder), ladder.table
    rank = season_ratings.c.rank if ladder.frozen else null().label("rank")
    found = (
        select(*key, table.c.hands, rank)
        .join(players, players.c.id == table.c.player_id)
        .where(_on(ladder), _qualified(ladder), ~_left_out(ladder))
    )
    key = key[ladder.shared_parts :]
    if later:
        found = found.where(tuple_(*key) > place(key) if upwards else tuple_(*key) < place(key))
    order = (each if upwards else each.desc() for each in key)
    return found.order_by(*order).limit(bindparam("most"))


async def page(
    db: Connection, ladder: Ladder, after: Key | None, limit: int, *, upwards: bool = False
) -> Sequence[Row]:
    """(`established`, `value`, `player_id`, `hands`, and `rank` if it is frozen) of each."""
    statement = _page(ladder.shape, upwards=upwards, later=after is not None)
    start = place_values(after and after[ladder.shared_parts :])
    return await db.rows(statement, most=limit, **ladder.parameters, **start)


async def row_of(db: Connection, ladder: Ladder, player_id: str) -> Row | None:
    """Whether or not the player is listed."""
    found = select(*_key(ladder), ladder.table.c.hands).where(
        _on(ladder), ladder.table.c.player_id == player_id
    )
    return await db.row(found, **ladder.parameters)


async def count_above(db: Connection, ladder: Ladder, key: Sequence[object]) -> int:
    """Those who are listed above a key, or above the first part of one."""
    columns = _key(ladder)[: len(key)]
    above = select(func.count()).where(_ranked(ladder), tuple_(*columns) > place(columns))
    return int(await db.value(above, **ladder.parameters, **place_values(key)))


async def median(db: Connection, ladder: Ladder) -> int | None:
    """Among the established."""
    values = ladder.table.c.value
    established = and_(_ranked(ladder), ladder.table.c.established == true())
    count = await db.value(select(func.count()).where(established), **ladder.parameters)
    middle = select(values).where(established).order_by(values).offset(count // 2).limit(1)
    value: int | None = await db.value(middle, **ladder.parameters)
    return value


async def put_ceiling(db: Connection, ladder: Ladder, value: int) -> None:
    replace = Upsert(ceilings, replacing=("value",))
    await db.run(replace, season_id=ladder.season_id, seats=ladder.seats, value=value)


async def freeze(db: Connection, ladder: Ladder) -> None:
    """Write down each rank in a season."""
    rank = func.rank().over(order_by=season_ratings.c.value.desc())
    final = (
        select(season_ratings.c.player_id, rank.label("final")).where(_ranked(ladder)).subquery()
    )
    theirs = update(season_ratings).where(
        _on(ladder), season_ratings.c.player_id == final.c.player_id
    )
    await db.run(theirs.values(rank=final.c.final), **ladder.parameters)
