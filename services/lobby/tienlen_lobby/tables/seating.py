"""Taking a seat, getting ready in it, and giving it up."""

from google.protobuf.empty_pb2 import Empty

from tienlen.v1 import game_pb2
from tienlen.v1.ai_pb2 import AiLevel
from tienlen.v1.player_pb2 import Player
from tienlen.v1.table_pb2 import Seat, Table
from tienlen_lobby.store.receipts import Receipt
from tienlen_lobby.tables import absences, flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog, table_not_found
from tienlen_lobby.tables.projection import project
from tienlen_lobby.upstream import Engine
from tienlen_runtime.errors import ApiError

_MAX_ENTROPY_BYTES = 32


class Seating:
    def __init__(self, log: EventLog, engine: Engine) -> None:
        self._log = log
        self._engine = engine

    async def join(self, receipt: Receipt | None, newcomer: Seat, table_id: str) -> Table:
        """Seat someone who has shown a private table's code."""
        player_id = newcomer.player.id

        async def step(draft: Draft) -> Table:
            seats = draft.table.seats
            if state.is_closed(draft.table):
                raise table_not_found()
            number = state.seat_shown_for(draft.table, player_id)
            if number is None:
                number = next((n for n, seat in enumerate(seats) if state.is_open(seat)), None)
                if number is None:
                    raise ApiError("TABLE_FULL", "That table is full.")
                flow.put_in_seat(draft, number, newcomer)
            elif seats[number].absence == game_pb2.ABSENCE_LEFT:
                # Back before the hand has ended: the seat is theirs again, but the hand is not.
                seats[number].absence = game_pb2.ABSENCE_RESIGNED
                flow.announce_seat(draft, number)
            return project(draft.state, player_id).table

        return await self._log.change(table_id, step, receipt)

    async def ready(
        self,
        receipt: Receipt | None,
        player_id: str,
        table_id: str,
        hand_number: int,
        entropy: bytes,
    ) -> Empty:
        if hand_number <= 0:
            raise ApiError("INVALID_REQUEST", "Ready must name the table's `hand_number`.")
        if len(entropy) > _MAX_ENTROPY_BYTES:
            raise ApiError("INVALID_REQUEST", f"Entropy has at most {_MAX_ENTROPY_BYTES} bytes.")

        async def step(draft: Draft) -> None:
            number = state.require_seat(draft.table, player_id)
            if hand_number != draft.table.hand_number:
                raise ApiError("STALE_TURN", f"This table is at hand {draft.table.hand_number}.")
            seat = draft.table.seats[number]
            if not seat.ready:
                seat.ready = True
                seat.absence = game_pb2.ABSENCE_UNSPECIFIED
                draft.hidden.shuffle.entropy[number] = entropy
                flow.announce_seat(draft, number)
                await self._deal_if_ready(draft)

        return await self._log.edit(table_id, step, receipt)

    async def resign(self, receipt: Receipt | None, player_id: str, table_id: str) -> Empty:
        async def step(draft: Draft) -> None:
            seat = state.require_seat(draft.table, player_id)
            if not absences.has_stake(draft, seat):
                raise ApiError("GAME_OVER", "You have no hand in play to resign.")
            if draft.table.seats[seat].absence != game_pb2.ABSENCE_RESIGNED:
                await absences.withdraw(draft, seat, game_pb2.ABSENCE_RESIGNED, self._engine)

        return await self._log.edit(table_id, step, receipt)

    async def leave(self, receipt: Receipt | None, player_id: str, table_id: str) -> Empty:
        async def step(draft: Draft) -> None:
            if not state.is_closed(draft.table):
                await self._give_up_seat(draft, state.require_seat(draft.table, player_id))

        return await self._log.edit(table_id, step, receipt)

    async def evict(self, player: Player, table_id: str) -> None:
        """Take a banned or deleted player from a table, where they are then shown as `player`."""

        async def step(draft: Draft) -> None:
            seat = state.seat_of(draft.table, player.id)
            if seat is not None and not state.is_closed(draft.table):
                _show_as(draft.table, player)
                await self._give_up_seat(draft, seat)

        await self._log.edit(table_id, step)

    async def rename(self, player: Player, table_id: str) -> None:
        async def step(draft: Draft) -> None:
            seat = state.seat_of(draft.table, player.id)
            if seat is None or state.is_closed(draft.table):
                return
            if draft.table.seats[seat].player.name != player.name:
                _show_as(draft.table, player)
                flow.announce_seat(draft, seat)

        await self._log.edit(table_id, step)

    async def reclaim(self, receipt: Receipt | None, player_id: str, table_id: str) -> Empty:
        async def step(draft: Draft) -> None:
            seat = state.require_seat(draft.table, player_id)
            absence = draft.table.seats[seat].absence
            if absence == game_pb2.ABSENCE_TIMED_OUT:
                absences.take_back(draft, seat)
            elif absence:
                raise ApiError("SEAT_TAKEN_OVER", "You resigned. Get ready for the next hand.")

        return await self._log.edit(table_id, step, receipt)

    async def change_seat(
        self,
        receipt: Receipt | None,
        player_id: str,
        table_id: str,
        number: int,
        computer: AiLevel.ValueType | None,
    ) -> Empty:
        async def step(draft: Draft) -> None:
            host = state.require_seat(draft.table, player_id)
            if not draft.table.seats[host].host:
                raise ApiError("NOT_HOST", "Only the host of a private table can change a seat.")
            if number == host or number not in range(len(draft.table.seats)):
                raise ApiError("INVALID_REQUEST", f"Seat {number} is not another seat here.")
            if state.is_playing(draft.table):
                raise ApiError("HAND_IN_PLAY", "Seats can change only between hands.")
            seat = Seat() if computer is None else Seat(computer=computer, ready=True)
            flow.put_in_seat(draft, number, seat)
            await self._deal_if_ready(draft)

        return await self._log.edit(table_id, step, receipt)

    async def _give_up_seat(self, draft: Draft, seat: int) -> None:
        if absences.has_stake(draft, seat):
            await absences.withdraw(draft, seat, game_pb2.ABSENCE_LEFT, self._engine)
            return
        draft.table.seats[seat].absence = game_pb2.ABSENCE_LEFT
        if state.is_playing(draft.table):
            flow.announce_seat(draft, seat)
        else:
            flow.release_seats(draft)

    async def _deal_if_ready(self, draft: Draft) -> None:
        if all(seat.ready for seat in draft.table.seats):
            leader = draft.books.leader if draft.books.HasField("leader") else None
            game = await self._engine.deal(draft.table.rules, draft.hidden.shuffle, leader)
            flow.start_hand(draft, game)


def _show_as(table: Table, player: Player) -> None:
    for occupants in (table.seats, table.last_hand.participants):
        for each in occupants:
            if each.player.id == player.id:
                each.player.CopyFrom(player)
