"""A loopback TCP relay in front of a real lobby: a network that a test can break."""

import asyncio
from contextlib import suppress


class Relay:
    """To a client it is one more replica. With `ssl` it ends TLS, as an ingress does."""

    def __init__(self, port, ssl=None):
        self._lobby_port = port
        self._ssl = ssl
        self._holding_replies = False
        self._transports = []
        self._tasks = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._ssl)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.die()
        await asyncio.gather(*self._tasks)

    @property
    def is_in_use(self):
        return any(not transport.is_closing() for transport in self._transports)

    @property
    def connections_made(self):
        return len(self._tasks)

    def hold_replies(self):
        """Requests still arrive, and nothing comes back, on old connections or new."""
        self._holding_replies = True

    def cut(self):
        """Break every connection, and carry new ones normally."""
        for transport in self._transports:
            transport.abort()
        self._holding_replies = False

    def die(self):
        self._server.close()
        self.cut()

    async def _serve(self, requests, to_client):
        self._tasks.append(asyncio.current_task())
        self._transports.append(to_client.transport)
        replies, to_lobby = await asyncio.open_connection("127.0.0.1", self._lobby_port)
        self._transports.append(to_lobby.transport)
        await asyncio.gather(
            _pump(requests, to_lobby, lambda: False),
            _pump(replies, to_client, lambda: self._holding_replies),
        )


async def _pump(source, sink, is_held):
    with suppress(OSError):
        while data := await source.read(65536):
            if not is_held() and not sink.is_closing():
                sink.write(data)
    sink.transport.abort()
