"""A real AI on loopback, in the test's own process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

from prometheus_client import REGISTRY

from tests.ai.positions import to_move
from tienlen.v1 import ai_pb2, ai_pb2_grpc
from tienlen_ai.server import serve
from tienlen_ai.settings import AiSettings
from tienlen_rules import GameState, Move
from tienlen_runtime.channels import open_channel
from tienlen_runtime.settings import HostPort
from tienlen_wire import move_from_proto, view_to_proto

Ai: TypeAlias = "ai_pb2_grpc.AiServiceAsyncStub"


@asynccontextmanager
async def running_ai(**settings: Any) -> AsyncIterator[Ai]:
    async with (
        serve(AiSettings(listen=HostPort("127.0.0.1", 0), **settings)) as server,
        open_channel(str(server.address)) as channel,
    ):
        yield ai_pb2_grpc.AiServiceStub(channel)


async def choose(
    ai: Ai, game: GameState, level: int, seed: int | None = None, timeout: float = 60
) -> Move:
    """The AI's move for the seat to move, once the rules have accepted it."""
    view = to_move(game)
    request = ai_pb2.ChooseMoveRequest(view=view_to_proto(game, view.seat), level=level, seed=seed)
    return view.check(move_from_proto((await ai.ChooseMove(request, timeout=timeout)).move))


def sample(metric: str, **labels: str) -> float:
    return REGISTRY.get_sample_value(metric, labels) or 0
