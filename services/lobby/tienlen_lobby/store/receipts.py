"""The results of requests that carried an id."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message
from sqlalchemy import bindparam, insert, select

from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.schema import receipts
from tienlen_lobby.store.statements import Row, Upsert

Result = TypeVar("Result", bound=Message)

_ADD = insert(receipts)
_FIND = select(receipts.c.digest, receipts.c.result).where(
    *(column == bindparam(column.name) for column in receipts.primary_key)
)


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
    if receipt is not None and not await db.run(Upsert(receipts), **_row(receipt, result)):
        raise AlreadyDone
    return result


async def keep_all(db: Connection, results: Sequence[tuple[Receipt, Message]]) -> None:
    """A repeat among them fails the transaction with `Conflict`."""
    await db.run_each(_ADD, [_row(receipt, result) for receipt, result in results])


async def find(db: Connection, receipt: Receipt) -> Row | None:
    return await db.row(_FIND, **receipt._asdict())


async def purge(db: Connection, before: int) -> int:
    return await db.purge(receipts, receipts.c.created_at < before)


def _row(receipt: Receipt, result: Message) -> dict[str, object]:
    return receipt._asdict() | {"result": result.SerializeToString()}
