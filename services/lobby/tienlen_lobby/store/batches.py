"""Committing changes to many tables at once, when each touches only its own log."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.message import Message
from sqlalchemy import text

from tienlen_lobby.store import receipts, tables
from tienlen_lobby.store.connection import Conflict, Connection
from tienlen_lobby.store.database import Database
from tienlen_lobby.store.postgres import Postgres
from tienlen_lobby.store.receipts import Receipt

# A move's cost is mostly its round trips, so on PostgreSQL the whole commit is one statement.
_ALL_AT_ONCE = text("""
    WITH change AS (
        SELECT * FROM unnest(
            CAST(:ids AS text[]), CAST(:bases AS text[]), CAST(:numbers AS integer[]),
            CAST(:cursors AS text[]), CAST(:due_ats AS bigint[])
        ) AS change(id, base, number, cursor, due_at)
    ), locked AS (
        SELECT change.* FROM tables JOIN change USING (id) WHERE tables.cursor = change.base
        FOR NO KEY UPDATE OF tables SKIP LOCKED
    ), advanced AS (
        UPDATE tables SET number = locked.number, cursor = locked.cursor, due_at = locked.due_at
        FROM locked WHERE tables.id = locked.id RETURNING tables.id
    ), appended AS (
        INSERT INTO events (table_id, number, body)
        SELECT * FROM unnest(
            CAST(:event_tables AS text[]), CAST(:event_numbers AS integer[]),
            CAST(:bodies AS bytea[])
        ) AS event(table_id, number, body) WHERE table_id IN (SELECT id FROM advanced)
    ), kept AS (
        INSERT INTO receipts (player_id, method, request_id, digest, result, created_at)
        SELECT player_id, method, request_id, digest, result, created_at FROM unnest(
            CAST(:receipt_tables AS text[]), CAST(:player_id AS text[]), CAST(:method AS text[]),
            CAST(:request_id AS text[]), CAST(:digest AS bytea[]), CAST(:results AS bytea[]),
            CAST(:created_at AS bigint[])
        ) AS receipt(table_id, player_id, method, request_id, digest, result, created_at)
        WHERE table_id IN (SELECT id FROM advanced)
    )
    SELECT id FROM advanced
""")


class Entry(NamedTuple):
    base: str
    """The cursor of the state that the change was drafted on."""
    addition: tables.Addition
    receipt: Receipt | None
    result: Message

    @property
    def table_id(self) -> str:
        return self.addition.table_id


async def commit(database: Database, entries: Sequence[Entry]) -> set[str]:
    """Commit what needs no waiting and no second look, and give those tables' ids.

    A table that has moved on, or that another replica has locked, is left out. If any request is
    a repeat, all are.
    """
    try:
        if isinstance(database.driver, Postgres):
            return await database.write_at_once(_in_one_statement, entries)
        return await database.write(_step_by_step, entries)
    except Conflict:
        return set()


async def _step_by_step(db: Connection, entries: Sequence[Entry]) -> set[str]:
    cursors = await tables.cursors(db, [entry.table_id for entry in entries])
    current = [entry for entry in entries if cursors.get(entry.table_id) == entry.base]
    if current:
        await receipts.keep_all(db, [(e.receipt, e.result) for e in current if e.receipt])
        await tables.advance(db, [entry.addition for entry in current])
    return {entry.table_id for entry in current}


async def _in_one_statement(db: Connection, entries: Sequence[Entry]) -> set[str]:
    additions = [entry.addition for entry in entries]
    events = [row for addition in additions for row in addition.rows()]
    kept = [entry for entry in entries if entry.receipt]
    ids, numbers, cursors, due_ats, _ = zip(*additions, strict=True)
    committed = await db.values(
        _ALL_AT_ONCE,
        ids=ids,
        bases=[entry.base for entry in entries],
        numbers=numbers,
        cursors=cursors,
        due_ats=due_ats,
        event_tables=[row["table_id"] for row in events],
        event_numbers=[row["number"] for row in events],
        bodies=[row["body"] for row in events],
        receipt_tables=[entry.table_id for entry in kept],
        results=[entry.result.SerializeToString() for entry in kept],
        **{name: [getattr(entry.receipt, name) for entry in kept] for name in Receipt._fields},
    )
    return set(committed)
