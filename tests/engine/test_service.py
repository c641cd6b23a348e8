import random

import pytest
from grpc import StatusCode

from tests.engine.running import Engine, failure, move, running_engine, set_hands, start
from tests.wire.messages import random_record
from tienlen.v1 import card_pb2, errors_pb2, game_pb2, rules_pb2
from tienlen.v1 import engine_pb2 as pb
from tienlen_rules import DECK, format_cards

SOUTHERN = rules_pb2.Rules(preset=rules_pb2.RULE_PRESET_SOUTHERN)


async def apply(
    engine: Engine,
    game: game_pb2.GameState,
    text: str,
    made_by: game_pb2.Mover.ValueType = game_pb2.MOVER_PERSON,
) -> game_pb2.GameState:
    seat = game.state.turn_seat
    request = pb.ApplyMoveRequest(game=game, seat=seat, move=move(text), made_by=made_by)
    return (await engine.ApplyMove(request)).game


async def test_resolved_rules_name_the_preset_and_set_every_option(engine: Engine) -> None:
    asked = rules_pb2.Rules(preset=rules_pb2.RULE_PRESET_SOUTHERN, cuts_pay=False)
    response = await engine.ResolveRules(pb.ResolveRulesRequest(rules=asked, seats=2))
    assert response.rules == rules_pb2.Rules(
        preset=rules_pb2.RULE_PRESET_SOUTHERN,
        cut_table=rules_pb2.CUT_TABLE_SOUTHERN,
        instant_wins=False,
        cuts_pay=False,
        rotten_cards=True,
        frozen=True,
    )
    empty = await engine.ResolveRules(pb.ResolveRulesRequest(seats=4))
    assert empty.rules.preset == rules_pb2.RULE_PRESET_CLASSIC


@pytest.mark.parametrize(("seats", "option"), [(2, "instant_wins"), (5, "seats"), (0, "seats")])
async def test_impossible_rules_are_refused_naming_the_option(
    engine: Engine, seats: int, option: str
) -> None:
    request = pb.ResolveRulesRequest(rules=rules_pb2.Rules(instant_wins=True), seats=seats)
    code, reason, message = await failure(engine.ResolveRules(request))
    assert (code, reason) == (StatusCode.INVALID_ARGUMENT, "INVALID_RULES")
    assert message.startswith(f"{option}: ")


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (pb.DealRequest(), "INVALID_REQUEST"),
        (pb.DealRequest(shuffle=game_pb2.Shuffle(entropy=[b""] * 2)), "INVALID_STATE"),
        (pb.DealRequest(set_hands=set_hands("3S", "3S")), "INVALID_STATE"),
        (pb.DealRequest(set_hands=set_hands("3S", "4S"), leader=2), "INVALID_STATE"),
        (
            pb.DealRequest(
                set_hands=set_hands("3S", "4S"), rules=rules_pb2.Rules(instant_wins=True)
            ),
            "INVALID_RULES",
        ),
    ],
)
async def test_an_impossible_deal_is_refused(
    engine: Engine, request_: pb.DealRequest, reason: str
) -> None:
    assert (await failure(engine.Deal(request_)))[:2] == (StatusCode.INVALID_ARGUMENT, reason)


async def test_an_instant_win_is_over_as_dealt(engine: Engine) -> None:
    hands = [format_cards(DECK[suit::4]) for suit in range(4)]
    state = (await start(engine, *hands, rules=SOUTHERN)).state
    assert not state.HasField("turn_seat")
    assert state.result.instant_win.seat == 3
    assert list(state.result.points) == [-2, -2, -2, 6]


async def test_a_hand_keeps_its_movers_and_is_scored_when_it_ends(engine: Engine) -> None:
    game = await start(engine, "3S 4S", "5S 2H", rules=SOUTHERN)
    assert game.must_include == card_pb2.CARD_3S
    game = await apply(engine, game, "3S")
    assert (await failure(engine.ScoreHand(pb.ScoreHandRequest(game=game))))[:2] == (
        StatusCode.FAILED_PRECONDITION,
        "HAND_IN_PLAY",
    )
    game = await apply(engine, game, "pass", game_pb2.MOVER_TIMEOUT)
    game = await apply(engine, game, "4S", game_pb2.MOVER_COMPUTER)

    assert [made.made_by for made in game.state.moves] == [
        game_pb2.MOVER_PERSON,
        game_pb2.MOVER_TIMEOUT,
        game_pb2.MOVER_COMPUTER,
    ]
    assert game.state.rules.preset == rules_pb2.RULE_PRESET_SOUTHERN
    assert list(game.state.result.points) == [4, -4]
    assert (await engine.ScoreHand(pb.ScoreHandRequest(game=game))).result == game.state.result
    assert not (await engine.EnumerateMoves(pb.EnumerateMovesRequest(game=game))).moves
    default = engine.GetDefaultMove(pb.GetDefaultMoveRequest(game=game))
    assert (await failure(default)).reason == "GAME_OVER"


async def test_a_legal_move_validates_with_no_refusal(engine: Engine) -> None:
    game = await start(engine, "3S 3C 4S", "5S")
    verdict = await engine.ValidateMove(pb.ValidateMoveRequest(game=game, move=move("3C 3S")))
    assert not verdict.HasField("refusal")


@pytest.mark.parametrize(
    ("seat", "action"),
    [
        pytest.param(1, game_pb2.Move(), id="an empty move is never a pass"),
        pytest.param(2, move("pass"), id="seat out of range"),
        pytest.param(
            1, game_pb2.Move(play=game_pb2.Play(cards=[card_pb2.CARD_UNSPECIFIED])), id="no card"
        ),
    ],
)
async def test_a_malformed_move_is_an_invalid_request(
    engine: Engine, seat: int, action: game_pb2.Move
) -> None:
    game = await apply(engine, await start(engine, "3S 4S", "5S"), "3S")
    for call in (
        engine.ApplyMove(pb.ApplyMoveRequest(game=game, seat=seat, move=action)),
        engine.ValidateMove(pb.ValidateMoveRequest(game=game, seat=seat, move=action)),
    ):
        assert (await failure(call))[:2] == (StatusCode.INVALID_ARGUMENT, "INVALID_REQUEST")


async def test_the_default_move_is_the_lowest_single_or_a_pass(engine: Engine) -> None:
    game = await start(engine, "3S 3C 4S", "5S")
    assert (await engine.GetDefaultMove(pb.GetDefaultMoveRequest(game=game))).move == move("3S")
    game = await apply(engine, game, "3S")
    assert (await engine.GetDefaultMove(pb.GetDefaultMoveRequest(game=game))).move == move("pass")


async def test_a_forfeit_ends_and_scores_a_two_seat_hand_only(engine: Engine) -> None:
    game = await start(engine, "3S 2H", "5S", rules=SOUTHERN)
    game = (await engine.Forfeit(pb.ForfeitRequest(game=game, seat=0))).game
    result = game.state.result
    assert result.HasField("forfeit_seat")
    assert (result.forfeit_seat, list(result.places), list(result.points)) == (0, [1, 0], [-4, 4])
    assert (await failure(engine.Forfeit(pb.ForfeitRequest(game=game)))).reason == "GAME_OVER"

    larger = pb.ForfeitRequest(game=await start(engine, "3S", "4S", "5S"))
    assert (await failure(engine.Forfeit(larger))).reason == "INVALID_REQUEST"


async def test_each_move_of_a_batch_succeeds_or_fails_alone(engine: Engine) -> None:
    game = await start(engine, "3S 4S", "5S")
    good = pb.ApplyMoveRequest(game=game, move=move("3S"))
    requests = [pb.ApplyMoveRequest(game=game, move=move("4S")), pb.ApplyMoveRequest(), good]
    batch = await engine.BatchApplyMoves(pb.BatchApplyMovesRequest(requests=requests))
    illegal, impossible, applied = batch.outcomes
    assert illegal.refusal.reason == errors_pb2.ERROR_REASON_MUST_INCLUDE_LOWEST_CARD
    assert impossible.refusal.reason == errors_pb2.ERROR_REASON_INVALID_STATE
    assert applied.game == (await engine.ApplyMove(good)).game


async def test_a_batch_has_a_limit() -> None:
    async with running_engine(max_batch_size=2) as engine:
        full = pb.BatchApplyMovesRequest(requests=[pb.ApplyMoveRequest()] * 2)
        assert len((await engine.BatchApplyMoves(full)).outcomes) == 2
        full.requests.add()
        refused = await failure(engine.BatchApplyMoves(full))
    assert refused[:2] == (StatusCode.RESOURCE_EXHAUSTED, "LIMIT_REACHED")


async def test_a_huge_hand_can_play_but_its_leads_are_not_listed(engine: Engine) -> None:
    game = await start(engine, format_cards(DECK[:-1]), "2H")
    listing = await failure(engine.EnumerateMoves(pb.EnumerateMovesRequest(game=game)))
    assert listing.reason == "LIMIT_REACHED"
    assert (await apply(engine, game, "3S 4S 5S")).state.seats[0].card_count == 48


@pytest.mark.parametrize(
    ("seats", "seed", "forfeited"), [(4, 0, False), (2, 1, False), (2, 12, True)]
)
async def test_a_replay_gives_the_positions_that_play_gave(
    engine: Engine, seats: int, seed: int, forfeited: bool
) -> None:
    record = random_record(random.Random(seed), seats)
    assert record.result.HasField("forfeit_seat") == forfeited
    leader = record.leader if record.HasField("leader") else None
    dealt = pb.DealRequest(rules=record.rules, shuffle=record.shuffle, leader=leader)
    games = [(await engine.Deal(dealt)).game]
    for made in record.moves:
        step = pb.ApplyMoveRequest(
            game=games[-1], seat=made.seat, move=made.move, made_by=made.made_by
        )
        games.append((await engine.ApplyMove(step)).game)
    if forfeited:
        forfeit = pb.ForfeitRequest(game=games[-1], seat=record.result.forfeit_seat)
        games.append((await engine.Forfeit(forfeit)).game)
    assert (
        list((await engine.ReplayRecord(pb.ReplayRecordRequest(record=record))).positions) == games
    )


async def test_a_false_record_is_refused(engine: Engine) -> None:
    record = random_record(random.Random(0), seats=3)
    record.commitment = bytes(32)
    assert await failure(engine.ReplayRecord(pb.ReplayRecordRequest(record=record))) == (
        StatusCode.INVALID_ARGUMENT,
        "INVALID_RECORD",
        "The secret does not match the commitment.",
    )
