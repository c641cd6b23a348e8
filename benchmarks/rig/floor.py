"""The least that Python gRPC can charge for a move: one unary call, and a write to two streams.

The server parses nothing and stores nothing. It runs on the lobby's event loop, has a connection
for each seat as the lobby does, and sends messages of about the same size.
"""

import asyncio
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import AsyncExitStack

import grpc

from tienlen_runtime.tuning import run_on_fast_loop

_EVENT = bytes(700)
_WARM_UP_SECONDS = 1


async def cpu_us_per_move(tables: int, seconds: float) -> float:
    """Start the empty server, and have each table move as soon as both its seats have heard."""
    from rig.meters import cpu_seconds

    server = await asyncio.create_subprocess_exec(sys.executable, __file__, stdout=subprocess.PIPE)
    assert server.stdout is not None
    moves = 0

    async def play(table: bytes, address: str, until: float) -> None:
        nonlocal moves
        async with AsyncExitStack() as opened:
            own_connection = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
            seats = [
                await opened.enter_async_context(grpc.aio.insecure_channel(address, own_connection))
                for _ in range(2)
            ]
            watches: list[grpc.aio.UnaryStreamMultiCallable[bytes, bytes]]
            watches = [seat.unary_stream("/Floor/Watch") for seat in seats]
            calls: list[grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]]
            calls = [seat.unary_unary("/Floor/Move") for seat in seats]
            streams = [watch(table) for watch in watches]
            while True:
                for stream in streams:
                    await stream.read()
                if time.monotonic() > until:
                    return
                await calls[moves % 2](table, timeout=5)
                moves += 1

    try:
        address = f"127.0.0.1:{int(await server.stdout.readline())}"
        until = time.monotonic() + _WARM_UP_SECONDS + seconds
        playing = asyncio.gather(*(play(b"%d" % table, address, until) for table in range(tables)))
        await asyncio.sleep(_WARM_UP_SECONDS)
        moves_before, cpu_before = moves, cpu_seconds([server.pid])
        await asyncio.sleep(until - time.monotonic())
        cost = (cpu_seconds([server.pid]) - cpu_before) / (moves - moves_before)
        await playing
        return round(1e6 * cost, 1)
    finally:
        server.kill()
        await server.wait()


async def _serve() -> None:
    watchers: defaultdict[bytes, list[asyncio.Queue[bytes]]] = defaultdict(list)

    async def move(table: bytes, _: "grpc.aio.ServicerContext[bytes, bytes]") -> bytes:
        for queue in watchers[table]:
            queue.put_nowait(_EVENT)
        return b""

    async def watch(table: bytes, context: "grpc.aio.ServicerContext[bytes, bytes]") -> None:
        queue: asyncio.Queue[bytes] = asyncio.Queue()
        watchers[table].append(queue)
        await context.write(_EVENT)
        while True:
            await context.write(await queue.get())

    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        "Move": grpc.unary_unary_rpc_method_handler(move),
        "Watch": grpc.unary_stream_rpc_method_handler(watch),
    }
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("Floor", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    run_on_fast_loop(_serve())
