"""Challenges. One is pending until `closed_at` is set, which happens exactly once."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, and_, bindparam, insert, or_, select, update

from tienlen.v1 import lobby_pb2
from tienlen.v1.lobby_pb2 import Challenge, ChallengeStatus
from tienlen.v1.rules_pb2 import Rules
from tienlen_lobby.clock import timestamp
from tienlen_lobby.store import notices, players
from tienlen_lobby.store.connection import PURGE_BATCH, Connection, Row
from tienlen_lobby.store.schema import challenges

# However many a crowd sends, a player's lobby stays a small message.
_MOST_SHOWN = 50
_PENDING = challenges.c.closed_at.is_(None)
_RECENT = (
    select(challenges)
    .where(
        or_(
            challenges.c.challenger_id == bindparam("player_id"),
            challenges.c.opponent_id == bindparam("player_id"),
        ),
        or_(_PENDING, challenges.c.closed_at >= bindparam("since")),
    )
    .order_by(_PENDING.desc(), challenges.c.expires_at.desc())
    .limit(bindparam("most"))
)


def _involves(player_ids: Collection[str]) -> ColumnElement[bool]:
    return or_(challenges.c.challenger_id.in_(player_ids), challenges.c.opponent_id.in_(player_ids))


def _parties(rows: Sequence[Row]) -> set[str]:
    return {each for row in rows for each in (row.challenger_id, row.opponent_id)}


async def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[Challenge]:
    return await _read(db, await db.rows(select(challenges).where(*conditions)))


async def _read(db: Connection, rows: Sequence[Row]) -> list[Challenge]:
    """Oldest first."""
    rows = sorted(rows, key=lambda row: row.expires_at)
    people = await players.profiles(db, _parties(rows))
    return [
        Challenge(
            id=row.id,
            challenger=people[row.challenger_id],
            opponent=people[row.opponent_id],
            rules=Rules.FromString(row.rules),
            status=row.status,
            expire_time=timestamp(row.expires_at),
            table_id=row.table_id,
        )
        for row in rows
    ]


async def get(db: Connection, challenge_id: str) -> Challenge | None:
    return next(iter(await _find(db, challenges.c.id == challenge_id)), None)


async def answerable(db: Connection, player_id: str, now: int) -> list[Challenge]:
    return await _find(db, _involves([player_id]), _PENDING, challenges.c.expires_at > now)


async def recent(db: Connection, player_id: str, closed_since: int) -> list[Challenge]:
    wanted = {"player_id": player_id, "since": closed_since, "most": _MOST_SHOWN}
    return await _read(db, await db.rows(_RECENT, wanted))


async def add(db: Connection, challenge: Challenge, now: int) -> None:
    row = {
        "id": challenge.id,
        "challenger_id": challenge.challenger.id,
        "opponent_id": challenge.opponent.id,
        "rules": challenge.rules.SerializeToString(),
        "status": challenge.status,
        "expires_at": challenge.expire_time.ToMilliseconds(),
    }
    await db.run(insert(challenges), row)
    await notices.post(db, [challenge.challenger.id, challenge.opponent.id], now)


async def answer(db: Connection, challenge: Challenge, now: int) -> bool:
    """Store the challenge's new status and table, unless it is no longer open to an answer."""
    still_open = and_(challenges.c.id == challenge.id, challenges.c.expires_at > now)
    return bool(await _close(db, still_open, challenge.status, now, challenge.table_id))


async def cancel_all(db: Connection, player_ids: Collection[str], now: int) -> None:
    await _close(db, _involves(player_ids), lobby_pb2.CHALLENGE_STATUS_CANCELLED, now)


async def cancel_between(db: Connection, one: str, other: str, now: int) -> None:
    both = and_(_involves([one]), _involves([other]))
    await _close(db, both, lobby_pb2.CHALLENGE_STATUS_CANCELLED, now)


async def expire(db: Connection, now: int) -> None:
    await _close(db, challenges.c.expires_at <= now, lobby_pb2.CHALLENGE_STATUS_EXPIRED, now)


async def purge(db: Connection, before: int) -> int:
    return await db.purge(challenges, challenges.c.closed_at < before)


async def _close(
    db: Connection,
    which: ColumnElement[bool],
    status: ChallengeStatus.ValueType,
    now: int,
    table_id: str = "",
) -> int:
    chosen = select(challenges.c.id).where(which, _PENDING).order_by(challenges.c.id)
    if status == lobby_pb2.CHALLENGE_STATUS_EXPIRED:
        chosen = chosen.limit(PURGE_BATCH).with_for_update(skip_locked=True)
    else:
        chosen = chosen.with_for_update()
    rows = await db.rows(
        update(challenges)
        .where(challenges.c.id.in_(chosen), _PENDING)
        .values(status=status, closed_at=now, table_id=table_id or None)
        .returning(challenges.c.challenger_id, challenges.c.opponent_id)
    )
    await notices.post(db, _parties(rows), now)
    return len(rows)
