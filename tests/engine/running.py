"""A real engine on loopback, and shorthand for what its tests send."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import grpc
import pytest

from tienlen.v1 import engine_pb2, engine_pb2_grpc, game_pb2, rules_pb2
from tienlen_engine.server import serve
from tienlen_engine.settings import EngineSettings
from tienlen_rules import PASS, parse_cards
from tienlen_runtime.channels import open_channel
from tienlen_runtime.errors import REASON_TRAILER
from tienlen_runtime.settings import HostPort
from tienlen_wire import cards_to_proto, move_to_proto

if TYPE_CHECKING:
    Engine: TypeAlias = engine_pb2_grpc.EngineServiceAsyncStub
else:
    Engine = engine_pb2_grpc.EngineServiceStub


@asynccontextmanager
async def running_engine(**settings: Any) -> AsyncIterator[Engine]:
    async with (
        serve(EngineSettings(listen=HostPort("127.0.0.1", 0), **settings)) as server,
        open_channel(str(server.address)) as channel,
    ):
        yield engine_pb2_grpc.EngineServiceStub(channel)


def move(text: str) -> game_pb2.Move:
    return move_to_proto(PASS if text == "pass" else parse_cards(text))


def set_hands(*hands: str) -> engine_pb2.SetHands:
    return engine_pb2.SetHands(
        hands=[game_pb2.Hand(cards=cards_to_proto(parse_cards(hand))) for hand in hands]
    )


async def start(
    engine: Engine, *hands: str, rules: rules_pb2.Rules | None = None, leader: int | None = None
) -> game_pb2.GameState:
    request = engine_pb2.DealRequest(rules=rules, set_hands=set_hands(*hands), leader=leader)
    return (await engine.Deal(request)).game


class Failure(NamedTuple):
    code: grpc.StatusCode
    reason: str
    message: str


async def failure(call: Awaitable[object]) -> Failure:
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await call
    error = caught.value
    trailers = error.trailing_metadata() or grpc.aio.Metadata()
    return Failure(error.code(), str(trailers.get(REASON_TRAILER)), error.details() or "")
