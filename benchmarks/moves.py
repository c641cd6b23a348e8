"""The CPU that a durable move costs, beside the least that Python gRPC could charge for it.

Rated two-seat tables play whole hands, each move as soon as the last was seen. All that the lobby
and the engine do meanwhile is counted: getting ready, dealing, ratings, history and upkeep.
"""

from rig import floor
from rig.meters import CpuMeter
from rig.report import options, show
from rig.servers import Servers, running
from tienlen_cli.load.crowd import gathered
from tienlen_runtime.tuning import run_on_fast_loop

_WARM_UP_SECONDS = 1
_MOST_FLOOR_SECONDS = 10


async def measure(servers: Servers, tables: int, seconds: float) -> dict[str, float]:
    async with gathered(servers.addresses) as crowd:
        await crowd.add_tables(tables)
        await crowd.measure(_WARM_UP_SECONDS)
        meter = CpuMeter(servers)
        played = await crowd.measure(seconds)
        cost = meter.microseconds(per=played.moves)
    least = await floor.cpu_us_per_move(tables, min(seconds, _MOST_FLOOR_SECONDS))
    total = round(cost["lobby"] + cost["engine"], 1)
    return {
        "cpu_us_per_move": total,
        "floor_cpu_us_per_move": least,
        "times_the_floor": round(total / least, 2),
        "lobby_cpu_us_per_move": cost["lobby"],
        "engine_cpu_us_per_move": cost["engine"],
        "database_cpu_us_per_move": cost["database"],
        "moves_per_second": played.moves_per_second,
        "errors": played.errors,
    }


def main() -> None:
    parser = options(__doc__, seconds=20)
    parser.add_argument("--tables", type=int, default=100)
    arguments = parser.parse_args()
    with running(arguments.store) as servers:
        figures = run_on_fast_loop(measure(servers, arguments.tables, arguments.seconds))
    show(figures, as_json=arguments.json)


if __name__ == "__main__":
    main()
