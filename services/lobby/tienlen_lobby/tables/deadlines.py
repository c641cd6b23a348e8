"""What happens when people let a table's time run out."""

from tienlen.v1 import game_pb2, table_pb2
from tienlen_lobby.clock import HOUR, Clock
from tienlen_lobby.cluster.lease import Lease
from tienlen_lobby.store import presence
from tienlen_lobby.store.database import Database
from tienlen_lobby.stored_pb2 import StoredEvent
from tienlen_lobby.tables import absences, flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog
from tienlen_lobby.upstream import Engine

TIMEOUTS_TO_FORFEIT = 3
_UNTIL_WE_KNOW = 500


class Deadlines:
    def __init__(
        self, database: Database, clock: Clock, log: EventLog, engine: Engine, lease: Lease
    ) -> None:
        self._database = database
        self._clock = clock
        self._log = log
        self._engine = engine
        self._lease = lease

    async def enforce(self, overdue: StoredEvent) -> int | None:
        """Act on a table whose time is up, or else say how long to wait before looking again."""
        if overdue.shown.table.HasField("deadline"):
            return await self._enforce_deadline(overdue)
        return await self._close_if_abandoned(overdue)

    async def _enforce_deadline(self, overdue: StoredEvent) -> int | None:
        """Nobody loses on time because we were down: after an outage, the full time runs again."""
        deadline = overdue.shown.table.deadline
        outage = await self._lease.last_outage(_awaited(overdue), deadline.ToMilliseconds())
        if outage is None:
            return _UNTIL_WE_KNOW

        async def step(draft: Draft) -> None:
            if draft.table.deadline != deadline or draft.table.turn != overdue.shown.table.turn:
                return
            if (fair_deadline := outage + flow.allowance(draft)) > draft.now:
                flow.extend_deadline(draft, fair_deadline)
            elif (seat := state.seat_to_move(draft.state)) is not None:
                await self._time_out(draft, seat)
            else:
                flow.close(draft, table_pb2.CLOSE_REASON_NOT_READY)

        await self._log.edit(overdue.shown.table.id, step)
        return None

    async def _close_if_abandoned(self, idle: StoredEvent) -> int | None:
        table, now = idle.shown.table, self._clock.now()
        if not self._lease.can_tell_who_is_gone():
            return _UNTIL_WE_KNOW
        if await self._database.read(presence.online, state.roster(table).keys(), now):
            return min(HOUR, idle.books.idle_time)

        async def step(draft: Draft) -> None:
            if draft.before.shown.cursor == idle.shown.cursor:
                flow.close(draft, table_pb2.CLOSE_REASON_ABANDONED)

        await self._log.edit(table.id, step)
        return None

    async def _time_out(self, draft: Draft, seat: int) -> None:
        draft.timed_out = True
        draft.table.seats[seat].timeouts += 1
        if draft.table.seats[seat].timeouts >= TIMEOUTS_TO_FORFEIT:
            await absences.withdraw(draft, seat, game_pb2.ABSENCE_TIMED_OUT, self._engine)
            return
        game = draft.hidden.game
        move = await self._engine.default_move(game)
        flow.record_move(draft, await self._engine.apply(game, seat, move, game_pb2.MOVER_TIMEOUT))


def _awaited(overdue: StoredEvent) -> list[str]:
    seats = overdue.shown.table.seats
    if (to_move := state.seat_to_move(overdue)) is not None:
        return [seats[to_move].player.id]
    return [seat.player.id for seat in seats if not seat.ready]
