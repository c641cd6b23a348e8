"""Finished hands, and each player's history of them."""

from collections.abc import Collection, Sequence

from sqlalchemy import and_, bindparam, insert, select, tuple_

from tienlen.v1.player_pb2 import Player
from tienlen.v1.table_pb2 import FinishedHand
from tienlen_lobby.store import players
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.schema import hands, histories
from tienlen_lobby.store.statements import place, place_values

_ADD = insert(hands)
_ADD_TO_HISTORY = insert(histories)
_ONE = select(hands.c.body).where(
    hands.c.table_id == bindparam("table_id"), hands.c.hand_number == bindparam("hand_number")
)
_HISTORY_KEY = (histories.c.ended_at, histories.c.table_id, histories.c.hand_number)
_SAME_HAND = and_(
    hands.c.table_id == histories.c.table_id, hands.c.hand_number == histories.c.hand_number
)
_FIRST_PAGE = (
    select(hands.c.body)
    .join(histories, _SAME_HAND)
    .where(histories.c.player_id == bindparam("player_id"))
    .order_by(*(column.desc() for column in _HISTORY_KEY))
    .limit(bindparam("most"))
)
_LATER_PAGE = _FIRST_PAGE.where(tuple_(*_HISTORY_KEY) < place(_HISTORY_KEY))


def _people(hand: FinishedHand) -> list[Player]:
    return [each.player for each in hand.participants if each.HasField("player")]


async def add(db: Connection, hand: FinishedHand, player_ids: Collection[str]) -> None:
    """Store a hand, and put it in these players' histories."""
    nameless = FinishedHand()
    nameless.CopyFrom(hand)
    for player in _people(nameless):
        player.CopyFrom(Player(id=player.id))
    key = {
        "table_id": hand.table_id,
        "hand_number": hand.hand_number,
        "ended_at": hand.end_time.ToMilliseconds(),
    }
    await db.run_each(_ADD, [key | {"body": nameless.SerializeToString()}])
    await db.run_each(_ADD_TO_HISTORY, [key | {"player_id": each} for each in player_ids])


async def get(db: Connection, table_id: str, hand_number: int) -> FinishedHand | None:
    bodies = await db.values(_ONE, table_id=table_id, hand_number=hand_number)
    return next(iter(await _named(db, bodies)), None)


async def history(
    db: Connection, player_id: str, after: tuple[int, str, int] | None, limit: int
) -> list[FinishedHand]:
    page = _LATER_PAGE if after else _FIRST_PAGE
    bodies = await db.values(page, player_id=player_id, most=limit, **place_values(after))
    return await _named(db, bodies)


async def forget_player(db: Connection, player_id: str) -> int:
    return await db.purge(histories, histories.c.player_id == player_id)


async def purge(db: Connection, before: int) -> int:
    entries = await db.purge(histories, histories.c.ended_at < before)
    return entries + await db.purge(hands, hands.c.ended_at < before)


async def _named(db: Connection, bodies: Sequence[bytes]) -> list[FinishedHand]:
    found = [FinishedHand.FromString(body) for body in bodies]
    people = [player for hand in found for player in _people(hand)]
    profiles = await players.profiles(db, {player.id for player in people})
    for player in people:
        player.CopyFrom(profiles[player.id])
    return found
