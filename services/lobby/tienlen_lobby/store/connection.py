"""What the store's functions run their SQL on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Executable, Table, delete, select, tuple_
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import Connection as SyncConnection
from sqlalchemy.engine import Row as SqlRow
from sqlalchemy.ext.asyncio import AsyncConnection

Result = TypeVar("Result")
Row = SqlRow[*tuple[Any, ...]]
Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

PURGE_BATCH = 1000


class Notice(NamedTuple):
    """Word that some players' lobbies have changed."""

    id: str
    player_ids: Sequence[str]


class Connection:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self.is_postgres = connection.dialect.name == "postgresql"
        self.notices: list[Notice] = []
        """Published by `Database.write` once the transaction has committed."""

    async def rows(self, statement: Executable, parameters: Parameters = None) -> Sequence[Row]:
        return (await self._connection.execute(statement, parameters)).all()

    async def row(self, statement: Executable, parameters: Parameters = None) -> Row | None:
        return (await self._connection.execute(statement, parameters)).first()

    async def values(self, statement: Executable, parameters: Parameters = None) -> Sequence[Any]:
        """The first column of each row."""
        return (await self._connection.execute(statement, parameters)).scalars().all()

    async def value(self, statement: Executable) -> Any:
        return await self._connection.scalar(statement)

    async def run(self, statement: Executable, parameters: Parameters = None) -> int:
        """Run a statement, and say how many rows it changed."""
        return (await self._connection.execute(statement, parameters)).rowcount

    async def run_sync(self, work: Callable[[SyncConnection], Result]) -> Result:
        return await self._connection.run_sync(work)

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that can take an ON CONFLICT clause."""
        return postgresql.insert(table) if self.is_postgres else sqlite.insert(table)

    async def purge(self, table: Table, old: ColumnElement[bool]) -> int:
        """Delete one batch of rows, passing over any that another replica has locked."""
        batch = select(*table.primary_key).where(old).limit(PURGE_BATCH)
        chosen = tuple_(*table.primary_key).in_(batch.with_for_update(skip_locked=True))
        return await self.run(delete(table).where(chosen))
