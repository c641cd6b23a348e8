"""Telling every replica whose lobby has changed."""

import secrets
from collections.abc import Iterable

from sqlalchemy import Text, bindparam, func, insert, select

from tienlen_lobby.store import postgres
from tienlen_lobby.store.connection import Connection, Notice
from tienlen_lobby.store.schema import notices

# So that a notice fits in a notification.
_PLAYERS_PER_NOTICE = 100
_ADD = insert(notices)
_SINCE = select(notices).where(notices.c.created_at >= bindparam("moment"))
_NOTIFY = select(func.pg_notify(postgres.CHANNEL, bindparam("payload", type_=Text)))


async def post(db: Connection, player_ids: Iterable[str], now: int) -> None:
    """Have these players' streams read their lobby again, once this transaction commits."""
    everyone = sorted(set(player_ids))
    for start in range(0, len(everyone), _PLAYERS_PER_NOTICE):
        notice = Notice(secrets.token_hex(8), everyone[start : start + _PLAYERS_PER_NOTICE])
        await db.run(_ADD, id=notice.id, player_ids=",".join(notice.player_ids), created_at=now)
        db.notices.append(notice)


async def since(db: Connection, moment: int) -> list[Notice]:
    rows = await db.rows(_SINCE, moment=moment)
    return [Notice(row.id, row.player_ids.split(",")) for row in rows]


async def notify(db: Connection, payload: str) -> None:
    await db.run(_NOTIFY, payload=payload)


async def purge(db: Connection, before: int) -> int:
    return await db.purge(notices, notices.c.created_at < before)
