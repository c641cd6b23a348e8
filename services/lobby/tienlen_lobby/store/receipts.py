"""The results of requests that carried an id."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message
from sqlalchemy import select

from tienlen_lobby.store.connection import Connection, Row
from tienlen_lobby.store.schema import receipts

Result = TypeVar("Result", bound=Message)


class Receipt(NamedTuple):
    player_id: str
    method: str
    request_id: str
    digest: bytes
    created_at: int


class AlreadyDone(Exception):
    """A receipt with the same id exists, so this transaction must not commit."""


async def keep(db: Connection, receipt: Receipt | None, result: Result) -> Result:
    """Record `result` under the request's id, if it had one, and hand it back."""
    if receipt is not None:
        await keep_all(db, [(receipt, result)])
    return result


async def keep_all(db: Connection, results: Sequence[tuple[Receipt, Message]]) -> None:
    rows = [each._asdict() | {"result": result.SerializeToString()} for each, result in results]
    insert = db.insert(receipts).on_conflict_do_nothing().returning(receipts.c.method)
    if rows and len(await db.rows(insert, rows)) < len(rows):
        raise AlreadyDone


async def find(db: Connection, receipt: Receipt) -> Row | None:
    return await db.row(
        select(receipts.c.digest, receipts.c.result).where(
            receipts.c.player_id == receipt.player_id,
            receipts.c.method == receipt.method,
            receipts.c.request_id == receipt.request_id,
        )
    )


async def purge(db: Connection, before: int) -> int:
    return await db.purge(receipts, receipts.c.created_at < before)
