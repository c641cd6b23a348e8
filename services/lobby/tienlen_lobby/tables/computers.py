"""A computer's turn."""

from tienlen.v1 import ai_pb2, game_pb2
from tienlen.v1.game_pb2 import Move
from tienlen_lobby.stored_pb2 import StoredEvent
from tienlen_lobby.tables import flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog
from tienlen_lobby.tables.projection import seat_view
from tienlen_lobby.upstream import Ai, Engine
from tienlen_runtime.errors import ApiError
from tienlen_runtime.logs import log

STAND_IN_LEVEL = ai_pb2.AI_LEVEL_MEDIUM
"""The level of a computer that nobody chose: one that replaces a person or fills a match."""


class Computers:
    def __init__(self, event_log: EventLog, engine: Engine, ai: Ai) -> None:
        self._log = event_log
        self._engine = engine
        self._ai = ai
        self._thinking: set[tuple[str, int]] = set()

    async def take_turn(self, asked: StoredEvent) -> None:
        """Move for the computer whose turn it is in `asked`, unless that turn passes first."""
        turn = (asked.shown.table.id, asked.shown.table.turn)
        if turn in self._thinking:
            return
        self._thinking.add(turn)
        try:
            await self._commit(asked, await self._think(asked))
        finally:
            self._thinking.discard(turn)

    async def _think(self, asked: StoredEvent) -> Move | None:
        game = asked.hidden.game
        level = asked.shown.table.seats[game.state.turn_seat].computer or STAND_IN_LEVEL
        try:
            return await self._ai.choose(seat_view(game, game.state.turn_seat), level)
        except ApiError as error:
            log.debug("the AI gave no move", reason=error.reason)
            return None

    async def _commit(self, asked: StoredEvent, chosen: Move | None) -> None:
        async def step(draft: Draft) -> None:
            same_turn = draft.table.turn == asked.shown.table.turn
            if not same_turn or not state.computer_to_move(draft.state):
                return
            after = await self._try(draft, chosen) if chosen is not None else None
            if after is None:
                draft.fell_back = True
                after = await self._apply(draft, await self._engine.default_move(draft.hidden.game))
            flow.record_move(draft, after)

        await self._log.edit(asked.shown.table.id, step)

    async def _try(self, draft: Draft, move: Move) -> game_pb2.GameState | None:
        try:
            return await self._apply(draft, move)
        except ApiError as error:
            if error.reason == "UNAVAILABLE":
                raise
            log.warning("the AI chose an illegal move", reason=error.reason)
            return None

    async def _apply(self, draft: Draft, move: Move) -> game_pb2.GameState:
        game = draft.hidden.game
        return await self._engine.apply(game, game.state.turn_seat, move, game_pb2.MOVER_COMPUTER)
