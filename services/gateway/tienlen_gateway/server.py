"""The gateway's process: uvicorn inside the runtime's loop."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from uvicorn.lifespan.off import LifespanOff

from tienlen_gateway.app import Gateway
from tienlen_gateway.settings import GatewaySettings
from tienlen_runtime import tls
from tienlen_runtime.channels import open_channel
from tienlen_runtime.logs import log
from tienlen_runtime.process import run_service
from tienlen_runtime.server import check_free
from tienlen_runtime.settings import HostPort

# Longer than proxies keep an idle connection, so that they never reuse one as it closes.
_KEEP_ALIVE_SECONDS = 95


@asynccontextmanager
async def serve(settings: GatewaySettings) -> AsyncIterator[HostPort]:
    """The gateway, which serves at the address given for the length of an `async with`."""
    check_free(settings.listen)
    credentials = tls.mutual_client_credentials(settings)
    async with open_channel(settings.lobby_address, credentials) as lobby:
        gateway = Gateway(lobby, settings)
        http = _http_server(gateway, settings)
        # `Server.serve` would take the process's signals from the runtime, so run its steps.
        await http.startup()
        ticking = asyncio.create_task(http.main_loop())
        address = settings.listen._replace(port=http.servers[0].sockets[0].getsockname()[1])
        log.info("serving", address=str(address))
        try:
            yield address
            gateway.draining = True
            await asyncio.sleep(settings.drain_seconds)
        finally:
            ticking.cancel()
            # uvicorn waits for responses to end, and a stream's never would.
            gateway.forwarder.end_streams()
            await http.shutdown()
            log.info("stopped")


def _http_server(gateway: Gateway, settings: GatewaySettings) -> uvicorn.Server:
    tls.player_identity(settings)  # uvicorn reads the files itself, but explains no fault in them.
    config = uvicorn.Config(
        gateway.app,
        host=settings.listen.host,
        port=settings.listen.port,
        ssl_certfile=settings.tls_certificate_file,
        ssl_keyfile=settings.tls_key_file,
        workers=1,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=math.ceil(settings.shutdown_grace_seconds),
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = LifespanOff(config)
    return server


def main() -> None:
    """Serve, as the `TIENLEN_*` variables say, until told to stop."""
    run_service("gateway", GatewaySettings, serve)
