"""The least that Python gRPC can charge for a move: one unary call, and a write to two streams.

The server parses nothing and stores nothing. It runs on the lobby's event loop, has a connection
for each seat as the lobby does, and sends messages of about the same size.
"""

import asyncio
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import grpc

from tienlen_runtime.tuning import run_on_fast_loop

_EVENT = bytes(700)
_OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]


class _Table:
    def __init__(self, name: bytes, seats: list[grpc.aio.Channel]) -> None:
        self._name = name
        self._calls: list[grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]]
        self._calls = [seat.unary_unary("/Floor/Move") for seat in seats]
        watches: list[grpc.aio.UnaryStreamMultiCallable[bytes, bytes]]
        watches = [seat.unary_stream("/Floor/Watch") for seat in seats]
        self._streams = [watch(name) for watch in watches]

    async def hear(self) -> None:
        for stream in self._streams:
            await stream.read()

    async def play(self, until: float) -> int:
        moves = 0
        while time.monotonic() < until:
            await self._calls[moves % 2](self._name, timeout=5)
            await self.hear()
            moves += 1
        return moves


class Floor(NamedTuple):
    pid: int
    tables: list[_Table]

    async def play(self, seconds: float) -> int:
        """Have each table move as soon as both its seats have heard. Gives the count of moves."""
        until = time.monotonic() + seconds
        return sum(await asyncio.gather(*(table.play(until) for table in self.tables)))


@asynccontextmanager
async def running_floor(tables: int) -> AsyncIterator[Floor]:
    server = await asyncio.create_subprocess_exec(sys.executable, __file__, stdout=subprocess.PIPE)
    assert server.stdout is not None
    floor = Floor(server.pid, [])
    try:
        address = f"127.0.0.1:{int(await server.stdout.readline())}"
        async with AsyncExitStack() as opened:
            for number in range(tables):
                seats = [grpc.aio.insecure_channel(address, _OWN_CONNECTION) for _ in range(2)]
                for seat in seats:
                    opened.push_async_exit(seat)
                floor.tables.append(_Table(b"%d" % number, seats))
                await floor.tables[-1].hear()
            yield floor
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
