"""Damaged requests are answered or refused, and never fault the server."""

import random
from collections import Counter
from collections.abc import Iterator

import grpc
from google.protobuf.message import Message

from tests.engine.running import Engine
from tests.rules.tables import random_positions
from tests.wire.messages import mutated, random_record
from tienlen.v1 import engine_pb2 as pb
from tienlen_wire import game_from_proto, game_to_proto, move_to_proto


def sound_requests(rng: random.Random) -> Iterator[Message]:
    positions = list(random_positions(rng))
    for position in (positions[0], rng.choice(positions), positions[-1]):
        game, seat = game_to_proto(position), position.public.turn or 0
        move = move_to_proto(rng.choice(position.legal_moves() or [()]))
        yield pb.ApplyMoveRequest(game=game, seat=seat, move=move)
        yield pb.ValidateMoveRequest(game=game, seat=seat, move=move)
        yield pb.EnumerateMovesRequest(game=game)
        yield pb.GetDefaultMoveRequest(game=game)
        yield pb.ForfeitRequest(game=game)
        yield pb.ScoreHandRequest(game=game)
    record = random_record(rng, seats=rng.randint(2, 4))
    yield from [pb.ReplayRecordRequest(record=record)] * 4
    yield pb.DealRequest(rules=record.rules, shuffle=record.shuffle)
    yield pb.DealRequest(rules=record.rules, set_hands=pb.SetHands(hands=record.hands))
    yield pb.ResolveRulesRequest(rules=record.rules, seats=len(record.hands))


async def test_damaged_requests_never_give_internal(engine: Engine) -> None:
    rng, codes = random.Random(0), Counter[grpc.StatusCode]()
    for _ in range(30):
        for sound in sound_requests(rng):
            rpc = getattr(engine, sound.DESCRIPTOR.name.removesuffix("Request"))
            try:
                response = await rpc(mutated(rng, sound))
            except grpc.aio.AioRpcError as error:
                codes[error.code()] += 1
                continue
            codes[grpc.StatusCode.OK] += 1
            if hasattr(response, "game"):
                # Whatever the engine gives out, it must take back.
                game_from_proto(response.game)
    assert set(codes) == {
        grpc.StatusCode.OK,
        grpc.StatusCode.INVALID_ARGUMENT,
        grpc.StatusCode.FAILED_PRECONDITION,
    }
