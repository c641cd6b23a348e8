"""AiService over real gRPC, with the kernels left unloaded."""

from collections.abc import AsyncIterator
from random import Random

import grpc
import pytest

from tests.ai.positions import dealt, position, to_move
from tests.ai.running import Ai, choose, running_ai, sample
from tests.engine.running import failure
from tienlen.v1 import ai_pb2 as pb
from tienlen.v1 import game_pb2
from tienlen_ai import medium
from tienlen_rules import DECK, GameState, format_cards
from tienlen_wire import move_from_proto, view_to_proto


@pytest.fixture(scope="module")
async def ai() -> AsyncIterator[Ai]:
    async with running_ai(ai_max_level="medium") as stub:
        yield stub


def opening_view() -> game_pb2.SeatView:
    return view_to_proto(position("3S 4S 5S 9D 2H", "6D 6H KC"), 0)


@pytest.mark.parametrize("seats", [2, 3, 4])
async def test_every_level_is_answered_to_the_end_of_a_hand(ai: Ai, seats: int) -> None:
    rng = Random(seats)
    game = dealt(rng, seats)
    while not game.public.is_over:
        move = await choose(ai, game, rng.choice(pb.AiLevel.values()))
        game = game.play(to_move(game).seat, move)
    assert len(game.public.places) == seats


async def test_a_seed_makes_the_choice_repeatable(ai: Ai) -> None:
    game = position("3S 9D", "4S 5D 7C 9S JD", moves="3S")
    rounds = [
        [await choose(ai, game, pb.AI_LEVEL_EASY, seed=2**64 - 1 - seed) for seed in range(30)]
        for _ in range(2)
    ]
    assert rounds[0] == rounds[1]
    assert len(set(rounds[0])) > 1


async def test_a_level_above_the_limit_is_played_at_the_limit(ai: Ai) -> None:
    before = sample("tienlen_ai_answers_total", level="medium")
    await choose(ai, position("3S 9D", "4S"), pb.AI_LEVEL_EXPERT)
    assert sample("tienlen_ai_answers_total", level="medium") == before + 1


@pytest.mark.parametrize(("limit", "count"), [(0, 3), (1, 1), (1000, 6)])
async def test_suggestions_are_distinct_legal_moves_best_first(
    ai: Ai, limit: int, count: int
) -> None:
    view = to_move(position("3S 4S 5S 9D 2H", "6D 6H KC"))
    reply = await ai.SuggestMoves(pb.SuggestMovesRequest(view=opening_view(), limit=limit))
    moves = [view.check(move_from_proto(move)) for move in reply.moves]
    assert len(set(moves)) == len(moves) == count
    assert moves == medium.rank_moves(view)[:count]


def impossible_views() -> dict[str, game_pb2.SeatView]:
    names = ("card twice", "unknown card", "seat out of range", "spectator", "wrong count")
    views = {name: opening_view() for name in names}
    views["card twice"].cards[1] = views["card twice"].cards[0]
    views["unknown card"].cards[0] = 53
    views["seat out of range"].seat = 7
    views["spectator"].ClearField("seat")
    views["wrong count"].state.seats[0].card_count = 2
    huge = position(format_cards(DECK[:48]), "2S")
    return views | {"empty": game_pb2.SeatView(), "most of the deck": view_to_proto(huge, 0)}


@pytest.mark.parametrize("fault", impossible_views())
async def test_an_impossible_view_is_an_invalid_argument(ai: Ai, fault: str) -> None:
    view = impossible_views()[fault]
    for call in (
        ai.ChooseMove(pb.ChooseMoveRequest(view=view)),
        ai.SuggestMoves(pb.SuggestMovesRequest(view=view)),
    ):
        assert (await failure(call))[:2] == (grpc.StatusCode.INVALID_ARGUMENT, "INVALID_STATE")


async def test_an_unknown_level_and_a_negative_limit_are_refused_by_name(ai: Ai) -> None:
    level = await failure(ai.ChooseMove(pb.ChooseMoveRequest(view=opening_view(), level=9)))
    limit = await failure(ai.SuggestMoves(pb.SuggestMovesRequest(view=opening_view(), limit=-1)))
    assert level[1:] == ("INVALID_REQUEST", "level: 9 is not a known value.")
    assert limit[1:] == ("INVALID_REQUEST", "limit: -1 is negative.")


@pytest.mark.parametrize(
    ("game", "reason"),
    [(position("3S", "4S"), "NOT_YOUR_TURN"), (position("3S", "4S", moves="3S"), "GAME_OVER")],
)
async def test_a_seat_with_no_move_to_make_is_refused(ai: Ai, game: GameState, reason: str) -> None:
    refusal = await failure(ai.ChooseMove(pb.ChooseMoveRequest(view=view_to_proto(game, 1))))
    assert refusal[:2] == (grpc.StatusCode.FAILED_PRECONDITION, reason)
