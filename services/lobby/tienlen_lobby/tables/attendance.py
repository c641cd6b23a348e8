"""Showing the others at a table who has lost their connection."""

from collections.abc import Collection

from google.protobuf.wrappers_pb2 import BoolValue

from tienlen.v1.table_pb2 import Table
from tienlen_lobby.clock import Clock
from tienlen_lobby.store import presence, tables
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.database import Database
from tienlen_lobby.tables import flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog
from tienlen_lobby.tasks import Tasks
from tienlen_runtime.errors import ApiError

_PLAYERS_PER_QUERY = 500


class Attendance:
    def __init__(self, database: Database, clock: Clock, tasks: Tasks, log: EventLog) -> None:
        self._database = database
        self._clock = clock
        self._tasks = tasks
        self._log = log
        self._to_review: set[str] = set()
        self._reviewing = False

    def note(self, player_ids: Collection[str]) -> None:
        """Have the next review look at the tables of players who came or went."""
        self._to_review.update(player_ids)

    def review(self) -> None:
        """Start a review in the background, unless one is under way."""
        if self._to_review and not self._reviewing:
            self._reviewing = True
            self._tasks.spawn(self._review_some())

    async def _review_some(self) -> None:
        size = min(len(self._to_review), _PLAYERS_PER_QUERY)
        player_ids = [self._to_review.pop() for _ in range(size)]
        try:
            for table_id in await self._database.read(self._wrong_tables, player_ids):
                # Presence is not part of the commit's check, so look again until nothing differs.
                while (await self._log.change(table_id, self._mark, None)).value:
                    pass
        except ApiError:
            self.note(player_ids)
        finally:
            self._reviewing = False

    async def _wrong_tables(self, db: Connection, player_ids: list[str]) -> list[str]:
        """Most arrivals are only a move between replicas, so two queries settle them all."""
        shared = [each.shown.table for each in await tables.shared_by(db, player_ids)]
        people = {player_id for table in shared for player_id in state.roster(table)}
        online = await presence.online(db, people, self._clock.now())
        return [table.id for table in shared if _wrong_seats(table, online)]

    async def _mark(self, draft: Draft) -> BoolValue:
        people = state.roster(draft.table).keys()
        online = await self._database.read(presence.online, people, draft.now)
        for number in _wrong_seats(draft.table, online):
            draft.table.seats[number].disconnected = not draft.table.seats[number].disconnected
            flow.announce_seat(draft, number)
        return BoolValue(value=bool(draft.events))


def _wrong_seats(table: Table, online: Collection[str]) -> list[int]:
    people = state.roster(table)
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.player.id in people and seat.disconnected == (seat.player.id in online)
    ]
