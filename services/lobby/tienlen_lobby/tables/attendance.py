"""Showing the others at a table who has lost their connection."""

from collections.abc import Collection

from google.protobuf.wrappers_pb2 import BoolValue

from tienlen.v1.table_pb2 import TABLE_KIND_COMPUTER
from tienlen_lobby.store import presence, seats
from tienlen_lobby.store.database import Database
from tienlen_lobby.tables import flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog
from tienlen_lobby.tasks import Tasks
from tienlen_runtime.errors import ApiError

_PLAYERS_PER_QUERY = 1000


class Attendance:
    def __init__(self, database: Database, tasks: Tasks, log: EventLog) -> None:
        self._database = database
        self._tasks = tasks
        self._log = log
        self._put_off: set[str] = set()

    def review(self, player_ids: Collection[str]) -> None:
        """In the background, bring up to date the tables of players who came or went."""
        everyone = list(player_ids)
        for start in range(0, len(everyone), _PLAYERS_PER_QUERY):
            self._tasks.spawn(self._review(everyone[start : start + _PLAYERS_PER_QUERY]))

    def retry(self) -> None:
        """Go back to the reviews that an outage cut short."""
        put_off, self._put_off = self._put_off, set()
        self.review(put_off)

    async def _review(self, player_ids: list[str]) -> None:
        try:
            for table_id in await self._database.read(seats.shared_tables, player_ids):
                # Presence is not part of the commit's check, so look again until nothing differs.
                while (await self._log.change(table_id, self._mark, None)).value:
                    pass
        except ApiError:
            self._put_off.update(player_ids)

    async def _mark(self, draft: Draft) -> BoolValue:
        people = state.roster(draft.table).keys()
        if draft.table.kind != TABLE_KIND_COMPUTER:
            online = await self._database.read(presence.online, people, draft.now)
            for number, seat in enumerate(draft.table.seats):
                if seat.player.id in people and seat.disconnected == (seat.player.id in online):
                    seat.disconnected = not seat.disconnected
                    flow.announce_seat(draft, number)
        return BoolValue(value=bool(draft.events))
