"""How long the engine takes to list the 2,793 leads of the worst hand, as a caller sees it."""

import statistics
import tempfile
import time
from pathlib import Path

import grpc

from rig.report import options, show
from tests.support.processes import Service
from tienlen.v1 import engine_pb2, engine_pb2_grpc
from tienlen.v1.game_pb2 import Hand
from tienlen_rules import parse_hand
from tienlen_wire import cards_to_proto

_HANDS = ("3S 3C 3D 4S 4C 4D 5S 5C 5D 5H 6S 6C 6D 6H 7S 7C 7D", "2H")


def measure(address: str, seconds: float) -> dict[str, float]:
    hands = [Hand(cards=cards_to_proto(parse_hand(text))) for text in _HANDS]
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        engine = engine_pb2_grpc.EngineServiceStub(channel)
        deal = engine_pb2.DealRequest(set_hands=engine_pb2.SetHands(hands=hands), leader=0)
        request = engine_pb2.EnumerateMovesRequest(game=engine.Deal(deal, timeout=5).game)
        times: list[float] = []
        while sum(times) < seconds or len(times) < 2:
            began = time.perf_counter()
            leads = len(engine.EnumerateMoves(request, timeout=5).moves)
            times.append(time.perf_counter() - began)
    percentiles = statistics.quantiles(times, n=100, method="inclusive")
    return {
        "leads": leads,
        "ms_p50": round(1000 * percentiles[49], 2),
        "ms_p99": round(1000 * percentiles[98], 2),
    }


def main() -> None:
    arguments = options(__doc__, seconds=5).parse_args()
    with tempfile.TemporaryDirectory() as folder, Service("engine", Path(folder)) as engine:
        show(measure(engine.wait_ready().address, arguments.seconds), as_json=arguments.json)


if __name__ == "__main__":
    main()
