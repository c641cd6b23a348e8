"""`tienlen play`."""

import sys
from typing import Annotated

import typer

from tienlen_cli.data_home import data_home
from tienlen_cli.failures import CommandError


def play(
    server: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The server. Without it, a private one is started."),
    ] = None,
    profile: Annotated[
        str, typer.Option(metavar="NAME", help="Keeps a second player apart on this machine.")
    ] = "default",
    tls: Annotated[bool, typer.Option("--tls", help="Connect to --server over TLS.")] = False,
) -> None:
    """Play in this terminal.

    It remembers who you are on each server, and takes you back to your table.
    """
    import asyncio

    from tienlen_cli.terminal.profile import Profile

    remembered = Profile(data_home(), profile)
    if server is not None:
        from tienlen_cli.terminal.launch import launch

        asyncio.run(launch(server, remembered, tls=tls))
        return
    if tls:
        raise CommandError("--tls needs --server.")

    from tienlen_cli.local_server.addresses import LOOPBACK
    from tienlen_cli.local_server.supervisor import DataInUseError, Listening, local_server
    from tienlen_cli.terminal.launch import launch, require_terminal
    from tienlen_runtime.settings import HostPort

    require_terminal()
    print("Starting a private server…", file=sys.stderr)
    try:
        # A restart shows in the client as a moment of reconnecting, so it needs no report.
        with local_server(
            remembered.private_server_dir, Listening(HostPort(LOOPBACK, 0)), report=lambda _: None
        ) as listening:
            asyncio.run(launch(str(listening.lobby), remembered, private=True))
    except DataInUseError:
        raise CommandError(
            "you are already playing in another terminal. For a second player, add --profile NAME."
        ) from None
