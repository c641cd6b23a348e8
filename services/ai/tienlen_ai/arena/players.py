"""Who can play in the arena, by name."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import TypeAlias

import grpc

from tienlen.v1 import ai_pb2, ai_pb2_grpc
from tienlen_ai import easy, medium
from tienlen_ai.arena import baselines
from tienlen_ai.levels import SEARCH_WORK, Level
from tienlen_rules import Attempt, GameState, SeatView
from tienlen_wire import move_from_proto, view_to_proto

Player: TypeAlias = Callable[[GameState, int, int], Attempt]
"""Takes a game, the seat to move and a seed. Each passes on only that seat's view."""

_Strategy: TypeAlias = Callable[[SeatView, int], Attempt]
_POLICY = "policy"
_REMOTE = "grpc://"
_REMOTE_SECONDS = 10
_PLAIN: dict[str, _Strategy] = {
    "random": baselines.random_move,
    "greedy": baselines.greedy_move,
    "easy": lambda view, seed: easy.choose(view, Random(seed)),
    "medium": lambda view, _: medium.rank_moves(view)[0],
}


class ArenaError(Exception):
    """A match cannot start or go on. The message is one line, for whoever ran it."""


def open_player(name: str, resources: ExitStack) -> Player:
    """A level, `policy`, a baseline, or `grpc://HOST:PORT[/LEVEL]`. `@FILE` picks weights."""
    name = name.strip()
    if name.lower().startswith(_REMOTE):
        return _remote(name[len(_REMOTE) :], resources)
    strategy = _local(name)
    return lambda game, seat, seed: strategy(game.view(seat), seed)


def _local(name: str) -> _Strategy:
    if name.lower() in _PLAIN:
        return _PLAIN[name.lower()]
    if name.lower() == "rollout":
        from tienlen_ai.arena.rollout import Rollout

        return Rollout().choose
    level, _, file = name.partition("@")
    if level.lower() not in (Level.HARD, Level.EXPERT, _POLICY):
        known = ", ".join([*Level, _POLICY, "random", "greedy", "rollout"])
        raise ArenaError(f"{name!r} is not a player. Choose from {known} or grpc://HOST:PORT.")
    return _network(level.lower(), file)


def _network(level: str, file: str) -> _Strategy:
    from tienlen_ai.network_player import NetworkPlayer
    from tienlen_ai.weights import Weights, WeightsError

    try:
        player = NetworkPlayer(Weights.load(Path(file).expanduser()) if file else None)
    except WeightsError as error:
        raise ArenaError(str(error)) from None
    if level == _POLICY:
        return lambda view, _: player.favourite(view)
    if level == Level.HARD:
        return player.choose
    # With no clock to stop it, the same deals give the same games on a busy machine.
    return lambda view, seed: player.rank_moves(view, seed, SEARCH_WORK)[0]


def _remote(location: str, resources: ExitStack) -> Player:
    address, _, level_name = location.partition("/")
    host, _, port = address.rpartition(":")
    level_name = level_name.strip("/").lower() or Level.EXPERT
    if not host or not port.isdecimal() or not 0 < int(port) < 65536 or level_name not in [*Level]:
        raise ArenaError(f"Write {_REMOTE + location!r} as grpc://HOST:PORT, or add /LEVEL.")
    level = ai_pb2.AiLevel.Value(f"AI_LEVEL_{level_name.upper()}")
    channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])
    stub = ai_pb2_grpc.AiServiceStub(resources.enter_context(channel))

    def ask(game: GameState, seat: int, seed: int) -> Attempt:
        request = ai_pb2.ChooseMoveRequest(view=view_to_proto(game, seat), level=level, seed=seed)
        try:
            return move_from_proto(stub.ChooseMove(request, timeout=_REMOTE_SECONDS).move)
        except grpc.RpcError as error:
            cause = f"{error.code().name}: {error.details()}"
            raise ArenaError(f"{_REMOTE}{address} gave no move ({cause})") from None

    return ask
