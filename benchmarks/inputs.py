"""The CPU that the worst input costs, in every field of every call of every gRPC service.

Each request is an honest one with one field spoilt. Its cost is the CPU that the lobby, the engine,
the AI and the database use meanwhile. One that seems dear is sent five more times, and counts at
their median. The AI plays `medium`, since a search costs what it is allowed to.
"""

import hashlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from rig import worst_inputs
from rig.meters import fine_cpu_seconds
from rig.report import options, show
from rig.servers import Store, running
from tests.lobby.issuer import AUDIENCE, Issuer
from tests.support.processes import Service
from tienlen.v1 import (
    account_service_pb2,
    ai_pb2,
    engine_pb2,
    game_pb2,
    lobby_service_pb2,
    social_service_pb2,
    table_service_pb2,
    tournament_service_pb2,
)
from tienlen_ai.settings import AiSettings
from tienlen_engine.settings import EngineSettings
from tienlen_lobby.settings import LobbySettings
from tienlen_runtime.settings import ServiceSettings

_TARGET_MS = 20
_SEEMS_DEAR_MS = 4
_SHOWN = 8
_PLAYERS_FILES = (
    account_service_pb2,
    lobby_service_pb2,
    social_service_pb2,
    table_service_pb2,
    tournament_service_pb2,
)
_METHODS = {
    method.name: method
    for module in (*_PLAYERS_FILES, engine_pb2, ai_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
# A refusal for rate or load would hide what the input costs.
_NO_RATE_LIMITS = {
    "calls_per_second": 10**6,
    "social_calls_per_second": 10**6,
    "code_guesses_per_minute": 10**6,
    "sign_in_guesses_per_minute": 10**6,
    "invitations_per_hour": 10**6,
    "computer_moves_per_second": 0,
    "max_streams": 10**6,
    "overload_wait_seconds": 3600,
}


class Target(NamedTuple):
    channel: grpc.Channel
    most_bytes: int


class Caller:
    def __init__(self, lobby: Target, engine: Target, ai: Target) -> None:
        self._lobby = lobby
        self._others = {"EngineService": engine, "AiService": ai}
        self.token = ""

    def target(self, method: MethodDescriptor) -> Target:
        return self._others.get(method.containing_service.name, self._lobby)

    def send(self, method: MethodDescriptor, body: bytes) -> bytes:
        path = f"/{method.containing_service.full_name}/{method.name}"
        channel: Any = self.target(method).channel
        metadata = [("authorization", f"Bearer {self.token}")]
        if not method.server_streaming:
            return bytes(channel.unary_unary(path)(body, timeout=60, metadata=metadata))
        stream = channel.unary_stream(path)(body, timeout=60, metadata=metadata)
        try:
            return bytes(next(stream))
        finally:
            stream.cancel()

    def call(self, name: str, /, **fields: object) -> Any:
        method = _METHODS[name]
        body = GetMessageClass(method.input_type)(**fields).SerializeToString()
        return GetMessageClass(method.output_type).FromString(self.send(method, body))


def honest_lobby_fields(caller: Caller, issuer: Issuer) -> dict[str, object]:
    """Values that get past each check: those of a new guest who is to move at a private table."""
    sessions = [caller.call("SignInAsGuest", name="An").session for _ in range(2)]
    caller.token = sessions[0].access_token
    table = caller.call("CreatePrivateTable", seats=2, turn_time={}).table
    for session in sessions:
        caller.token = session.access_token
        caller.call("JoinPrivateTable", code=table.code)
        caller.call("Ready", table_id=table.id, hand_number=1)
    seat = caller.call("GetTable", table_id=table.id).snapshot.table.view.state.turn_seat
    caller.token = sessions[seat].access_token
    legal = caller.call("ListLegalMoves", table_id=table.id)
    # It never starts, so that pairing is not counted in the cost of some request.
    tomorrow = {"seconds": int(time.time()) + 24 * 3600}
    plan = {"name": "Cup", "start_time": tomorrow, "length": {"seconds": 600}}
    return {
        "plan": plan,
        "tournament_id": caller.call("CreateTournament", plan=plan).tournament.id,
        "name": "An",
        "id_token": issuer.token(nonce=hashlib.sha256(b"a secret").hexdigest()),
        "nonce": "a secret",
        "issuer": issuer.url,
        "code_verifier": "a verifier",
        "redirect_uri": issuer.url,
        # Without it, SignOut would end the session that the next requests use.
        "session_id": "another",
        "refresh_token": sessions[seat].refresh_token,
        "player_id": sessions[1 - seat].player.id,
        "opponent_id": sessions[1 - seat].player.id,
        "table_id": table.id,
        "code": table.code,
        "hand_number": 1,
        "turn": legal.turn,
        "move": legal.moves[0],
        "emote": 1,
    }


def honest_game_fields(caller: Caller) -> dict[str, object]:
    """A four-seat hand of default moves, which is as long as any, one move before its end."""
    shuffle = game_pb2.Shuffle(secret=bytes(32), entropy=[b""] * 4)
    game = dealt = caller.call("Deal", shuffle=shuffle).game
    while not game.state.HasField("result"):
        last = {"game": game, "seat": game.state.turn_seat}
        last["move"] = caller.call("GetDefaultMove", game=game).move
        game = caller.call("ApplyMove", **last).game
    before, seat = last["game"], last["seat"]
    ended = game.state
    return last | {
        "seats": 4,
        "shuffle": shuffle,
        "requests": [last],
        "view": {"state": before.state, "seat": seat, "cards": before.hands[seat].cards},
        "record": game_pb2.HandRecord(
            rules=ended.rules,
            commitment=hashlib.sha256(shuffle.secret).digest(),
            shuffle=shuffle,
            hands=dealt.hands,
            moves=ended.moves,
            result=ended.result,
        ),
    }


def requests(caller: Caller, issuer: Issuer) -> Iterator[tuple[MethodDescriptor, str, bytes]]:
    game_fields = honest_game_fields(caller)
    for method in _METHODS.values():
        for path in worst_inputs.paths(method.input_type):
            for_players = method.containing_service.file in (f.DESCRIPTOR for f in _PLAYERS_FILES)
            known = honest_lobby_fields(caller, issuer) if for_players else game_fields
            names = method.input_type.fields_by_name.keys() & known.keys()
            honest: Message = GetMessageClass(method.input_type)(**{n: known[n] for n in names})
            where = ".".join([method.name, *(field.name for field in path)])
            for kind, body in worst_inputs.spoilt(honest, path, caller.target(method).most_bytes):
                if method.name == "ExportAccount":
                    # A player's later pages are delayed, and the servers' idling would be counted.
                    caller.token = caller.call("SignInAsGuest", name="An").session.access_token
                yield method, f"{where}: {kind}", body


def measure(caller: Caller, issuer: Issuer, cpu: Callable[[], float]) -> dict[str, float]:
    def cost(method: MethodDescriptor, body: bytes) -> float:
        before = cpu()
        with suppress(grpc.RpcError):
            caller.send(method, body)
        return 1000 * (cpu() - before)

    costs = {}
    for method, name, body in requests(caller, issuer):
        costs[name] = cost(method, body)
        if costs[name] > _SEEMS_DEAR_MS:
            costs[name] = statistics.median(cost(method, body) for _ in range(5))
    return costs


def run(store: Store) -> dict[str, float]:
    with ExitStack() as started:
        folder = Path(started.enter_context(tempfile.TemporaryDirectory()))
        ai = started.enter_context(Service("ai", folder, ai_max_level="medium"))
        issuer = started.enter_context(Issuer())
        issuer.publish("first")
        providers = [{"issuer": issuer.url, "web_client_id": AUDIENCE}]
        sign_in = {"oidc_providers": json.dumps(providers)}
        settings: dict[str, Any] = _NO_RATE_LIMITS | sign_in | {"ai_address": ai.address}
        servers = started.enter_context(running(store, **settings))

        def target(service: Service, kind: type[ServiceSettings]) -> Target:
            channel = grpc.insecure_channel(service.address, [("grpc.enable_http_proxy", 0)])
            most_bytes = kind.model_fields["max_request_bytes"].default
            return Target(started.enter_context(channel), most_bytes)

        [lobby], engine = servers.lobbies, servers.engine
        caller = Caller(
            target(lobby, LobbySettings),
            target(engine, EngineSettings),
            target(ai.wait_ready(), AiSettings),
        )
        pids = [each.pid for each in (lobby, engine, ai, servers.postgres) if each]
        return measure(caller, issuer, lambda: fine_cpu_seconds(pids))


def main() -> None:
    arguments = options(__doc__, seconds=1).parse_args()
    costs = run(arguments.store)
    over = sum(cost > _TARGET_MS for cost in costs.values())
    # The dearest input of each call, so that one call does not fill the list.
    worst = {name.partition(".")[0]: name for name in sorted(costs, key=costs.__getitem__)}
    dearest = sorted(worst.values(), key=costs.__getitem__, reverse=True)[:_SHOWN]
    figures = {"requests": len(costs), f"over_{_TARGET_MS}_ms": over}
    show(figures | {name: round(costs[name], 1) for name in dearest}, as_json=arguments.json)
    sys.exit(bool(over))


if __name__ == "__main__":
    main()
