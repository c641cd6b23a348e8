"""The lobby's calls to the engine and the AI. Both are stateless, so any call may be repeated."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

import grpc
from google.protobuf.unknown_fields import UnknownFieldSet

from tienlen.v1 import ai_pb2, engine_pb2
from tienlen.v1.ai_pb2 import AiLevel
from tienlen.v1.ai_pb2_grpc import AiServiceStub
from tienlen.v1.engine_pb2_grpc import EngineServiceStub
from tienlen.v1.game_pb2 import GameState, HandRecord, Move, Mover, SeatView, SetDeal, Shuffle
from tienlen.v1.review_pb2 import MoveReview
from tienlen.v1.rules_pb2 import RuleCatalog, Rules
from tienlen_lobby.batcher import Batcher
from tienlen_lobby.dependency import Dependency
from tienlen_lobby.tasks import Tasks
from tienlen_runtime import channels
from tienlen_runtime.errors import OUTAGE_MESSAGE, ApiError
from tienlen_runtime.formats import are_later_rules
from tienlen_runtime.logs import log

Request = TypeVar("Request")
Response = TypeVar("Response")

_RETRY_PAUSE_SECONDS = 0.05
_TRIES_FOR_A_NEWER_REPLICA = 8
# Far more than every option needs. Padded rules would be sent to an engine on each of those tries.
_LONGEST_RULES_BYTES = 1024
# With the second that a step takes, it is within the five that a client allows a call.
_REVIEW_WAIT_SECONDS = 3


class PositionRefused(ApiError):
    """The engine will not go on from a stored position, so no move can ever be made in it."""

    def __init__(self) -> None:
        super().__init__("INTERNAL", "This hand cannot go on.")


def reviews_off() -> ApiError:
    return ApiError("REVIEWS_OFF", "This server does not review hands.")


class _NotUpgraded(ApiError):
    """Only replicas that do not know the rules have answered. It will pass with the rollout."""

    def __init__(self, refusal: ApiError) -> None:
        super().__init__("UNAVAILABLE", OUTAGE_MESSAGE)
        self.refusal = refusal


async def _by_a_replica_that_knows_the_rules(ask: Callable[[], Awaitable[Response]]) -> Response:
    """Ask again, which goes to the next address, while the refusal is of the rules themselves.

    An engine or AI of any release starts such a refusal with the field that it does not know.
    """
    for _ in range(_TRIES_FOR_A_NEWER_REPLICA):
        try:
            return await ask()
        except ApiError as error:
            if not error.message.startswith(("preset: ", "rules: field ")):
                raise
            refusal = error
    raise _NotUpgraded(refusal)


class _Upstream:
    def __init__(self, name: str, timeout: float, tries: int) -> None:
        self.health = Dependency(name)
        self._timeout = timeout
        self._tries = tries

    async def _call(
        self,
        rpc: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        seconds: float | None = None,
    ) -> Response:
        timeout = min(self._timeout, seconds or self._timeout)
        return await _by_a_replica_that_knows_the_rules(lambda: self._reach(rpc, request, timeout))

    async def _reach(
        self,
        rpc: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        timeout: float,
    ) -> Response:
        """Each try goes to the channel's next address, so one dead replica costs only time."""
        tries_left = self._tries
        while True:
            try:
                response = await channels.call(rpc, request, timeout=timeout)
            except ApiError as error:
                tries_left -= 1
                if error.reason != "UNAVAILABLE":
                    raise
                if not tries_left:
                    self.health.failed(f"no answer in {self._tries} tries: {_cause(error)}")
                    raise
                await asyncio.sleep(_RETRY_PAUSE_SECONDS)
            else:
                self.health.answered()
                return response


def _cause(error: ApiError) -> str | None:
    """For the log: it tells a refused certificate from an unknown name or a dead replica."""
    cause = error.__cause__
    return cause.details() if isinstance(cause, grpc.aio.AioRpcError) else error.message


def _status(error: ApiError) -> grpc.StatusCode:
    """As gRPC gave it, before a failure that is no refusal became UNAVAILABLE."""
    cause = error.__cause__
    return cause.code() if isinstance(cause, grpc.aio.AioRpcError) else error.code


@contextmanager
def _about_stored_position() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.reason in ("INVALID_STATE", "INVALID_RULES"):
            raise PositionRefused from None
        raise


def _require_options(asked: Rules, answered: Rules) -> None:
    """An engine of the first release drops the options that it does not know, and says nothing."""
    for option, value in asked.ListFields():
        # A preset is only a label once it is resolved, and every engine refuses an unknown one.
        free = option.name == "preset" or (option.enum_type is not None and not value)
        if not free and getattr(answered, option.name) != value:
            raise ApiError("INVALID_RULES", f"{option.name}: this server cannot play that option.")
    if len(UnknownFieldSet(answered)) < len(unknown := UnknownFieldSet(asked)):
        message = f"This server does not know rule option number {unknown[0].field_number}."
        raise ApiError("INVALID_RULES", message)


class _Attempt(NamedTuple):
    game: GameState
    seat: int
    move: Move
    made_by: Mover.ValueType


class Engine(_Upstream):
    """All that the lobby knows of the rules."""

    def __init__(
        self, channel: grpc.aio.Channel, timeout: float, tasks: Tasks, batch_size: int
    ) -> None:
        super().__init__("engine", timeout, tries=3)
        self._stub = EngineServiceStub(channel)
        self._moves = Batcher(self._apply_all, tasks, batch_size)
        self._tasks = tasks
        self._resolving: dict[bytes, asyncio.Future[engine_pb2.ResolveRulesResponse]] = {}
        self._has_answered = False
        self._catalog: RuleCatalog | None = None
        self.before_later_rules: Callable[[], None] = lambda: None
        """It may refuse rules that release 1.0.0 lacks. All rules are chosen through `resolve`."""

    async def probe(self) -> None:
        """Keep `health` and the catalog current while no table is asking."""
        with suppress(ApiError):
            answer = await self._resolve(engine_pb2.ResolveRulesRequest(seats=2, with_catalog=True))
            self._has_answered = True
            if answer.HasField("catalog"):
                self._catalog = answer.catalog

    async def catalog(self) -> RuleCatalog | None:
        """The presets and options, as an engine last gave them. An older one gives none."""
        if not self._has_answered and self.health.up:
            await self.probe()
        return self._catalog

    async def resolve(self, rules: Rules, seats: int) -> Rules:
        if rules.ByteSize() > _LONGEST_RULES_BYTES:
            raise ApiError("INVALID_RULES", f"rules: longer than {_LONGEST_RULES_BYTES} bytes.")
        try:
            answer = await self._resolve(engine_pb2.ResolveRulesRequest(rules=rules, seats=seats))
        except _NotUpgraded as error:
            raise error.refusal from None
        resolved = Rules()
        resolved.CopyFrom(answer.rules)
        _require_options(rules, resolved)
        if are_later_rules(resolved):
            self.before_later_rules()
        return resolved

    async def _resolve(
        self, request: engine_pb2.ResolveRulesRequest
    ) -> engine_pb2.ResolveRulesResponse:
        # A crowd asks for the same few rules, so those who ask together share one call.
        if (key := request.SerializeToString()) not in self._resolving:
            asking = self._tasks.run_to_end(self._call(self._stub.ResolveRules, request))
            asking.add_done_callback(lambda _: self._resolving.pop(key))
            self._resolving[key] = asking
        return await asyncio.shield(self._resolving[key])

    async def deal(
        self, rules: Rules, cards: Shuffle | SetDeal, leader: int | None
    ) -> engine_pb2.DealResponse:
        request = engine_pb2.DealRequest(rules=rules, leader=leader, with_legal_moves=True)
        if isinstance(cards, SetDeal):
            request.set_hands.hands.extend(cards.hands)
        else:
            request.shuffle.CopyFrom(cards)
        dealt = await self._call(self._stub.Deal, request)
        _require_options(rules, dealt.game.state.rules)
        return dealt

    async def apply(
        self, game: GameState, seat: int, move: Move, made_by: Mover.ValueType
    ) -> engine_pb2.MoveOutcome:
        """The position after a move. An illegal one raises its refusal."""
        # A client could pad a move with unknown fields, to swell the batch and the event log.
        move.DiscardUnknownFields()
        attempt = _Attempt(game, seat, move, made_by)
        with _about_stored_position():
            return await _by_a_replica_that_knows_the_rules(lambda: self._submit(attempt))

    async def _submit(self, attempt: _Attempt) -> engine_pb2.MoveOutcome:
        outcome = await self._moves.submit(attempt)
        if outcome.HasField("refusal"):
            raise ApiError.from_refusal(outcome.refusal)
        return outcome

    async def legal_moves(self, game: GameState) -> Sequence[Move]:
        request = engine_pb2.EnumerateMovesRequest(game=game)
        with _about_stored_position():
            return (await self._call(self._stub.EnumerateMoves, request)).moves

    async def default_move(self, game: GameState) -> Move:
        request = engine_pb2.GetDefaultMoveRequest(game=game)
        with _about_stored_position():
            return (await self._call(self._stub.GetDefaultMove, request)).move

    async def forfeit(self, game: GameState, seat: int) -> GameState:
        request = engine_pb2.ForfeitRequest(game=game, seat=seat)
        with _about_stored_position():
            return (await self._call(self._stub.Forfeit, request)).game

    async def replay(self, record: HandRecord) -> Sequence[GameState]:
        request = engine_pb2.ReplayRecordRequest(record=record)
        request.record.ClearField("takeovers")  # They change no position, and the engine caps them.
        return (await self._call(self._stub.ReplayRecord, request)).positions

    async def position(self, record: HandRecord, moves_made: int) -> GameState:
        """One position of a record, to play on from."""
        game = (await self.replay(record))[moves_made]
        _require_options(record.rules, game.state.rules)
        return game

    async def _apply_all(self, attempts: list[_Attempt]) -> Sequence[engine_pb2.MoveOutcome]:
        batch = engine_pb2.BatchApplyMovesRequest()
        for game, seat, move, made_by in attempts:
            request = batch.requests.add()
            request.game.CopyFrom(game)
            request.move.CopyFrom(move)
            request.seat, request.made_by, request.with_legal_moves = seat, made_by, True
        return (await self._call(self._stub.BatchApplyMoves, batch)).outcomes[:]


class Ai(_Upstream):
    """It is only ever sent one seat's view."""

    def __init__(self, channel: grpc.aio.Channel, timeout: float) -> None:
        super().__init__("ai", timeout, tries=2)
        self._stub = AiServiceStub(channel)
        self.levels: Sequence[AiLevel.ValueType] = [each for each in AiLevel.values() if each]
        """Those that it plays, weakest first, as it last said. Until it has, all of them."""

    async def probe(self) -> None:
        with suppress(ApiError):
            request = ai_pb2.ListLevelsRequest()
            answer = await channels.call(self._stub.ListLevels, request, timeout=self._timeout)
            self.levels = answer.levels or self.levels

    def offered(self, wanted: AiLevel.ValueType) -> AiLevel.ValueType:
        return min(wanted, self.levels[-1])

    async def choose(
        self, view: SeatView, level: AiLevel.ValueType, seconds: float | None = None
    ) -> ai_pb2.ChooseMoveResponse:
        request = ai_pb2.ChooseMoveRequest(view=view, level=level)
        return await self._call(self._stub.ChooseMove, request, seconds)

    async def suggest(self, view: SeatView) -> Sequence[Move]:
        request = ai_pb2.SuggestMovesRequest(view=view)
        return (await self._call(self._stub.SuggestMoves, request)).moves

    async def review(self, view: SeatView, move: Move) -> MoveReview | None:
        """None for a forced move.

        A review waits for the AI's idle time, so its failure says nothing of `health`.
        """
        request = ai_pb2.ReviewMoveRequest(view=view, move=move)
        try:
            answer = await _by_a_replica_that_knows_the_rules(lambda: self._review(request))
        except ApiError as error:
            if error.reason == "OVERLOADED" or _status(error) is grpc.StatusCode.DEADLINE_EXCEEDED:
                raise ApiError("OVERLOADED", "The coach is busy. Try again in a moment.") from None
            if error.reason in ("UNAVAILABLE", "REVIEWS_OFF"):
                raise
            # The position is the engine's own, so the fault is not the caller's.
            log.warning("the AI would not review a move", reason=error.reason)
            raise ApiError("INTERNAL", "This hand cannot be reviewed.") from None
        return answer.review if answer.HasField("review") else None

    async def _review(self, request: ai_pb2.ReviewMoveRequest) -> ai_pb2.ReviewMoveResponse:
        """An AI of release 1.0.0 lacks the call, and the next address may have a newer one."""
        timeout = max(self._timeout, _REVIEW_WAIT_SECONDS)
        for _ in range(_TRIES_FOR_A_NEWER_REPLICA):
            try:
                return await channels.call(self._stub.ReviewMove, request, timeout=timeout)
            except ApiError as error:
                lacks_call = _status(error) is grpc.StatusCode.UNIMPLEMENTED
                if not lacks_call and error.reason != "REVIEWS_OFF":
                    raise
        raise reviews_off()
