"""Getting the kernels into a process that is already serving."""

import asyncio
import importlib
import subprocess
import sys
from typing import TYPE_CHECKING

from tienlen_ai import precompile

if TYPE_CHECKING:
    from tienlen_ai.network_player import NetworkPlayer


async def load_network_player() -> "NetworkPlayer":
    """Compile whatever the cache lacks, then load it. Cancelling this takes effect promptly."""
    await _compile_in_child()
    for name in precompile.MODULES:
        await asyncio.to_thread(importlib.import_module, name)
    from tienlen_ai.network_player import NetworkPlayer

    return await asyncio.to_thread(NetworkPlayer)


async def _compile_in_child() -> None:
    """Compiling here would hold the GIL, could not be interrupted, and would keep its memory.

    If the child fails, the import that follows compiles after all, or raises the real error.
    """
    # Not asyncio's subprocesses: uvloop forks for them, which is unsafe once gRPC has started.
    child = subprocess.Popen(  # noqa: ASYNC220
        [sys.executable, "-P", "-m", precompile.__name__, precompile.EXIT_WITH_STDIN],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    with child:
        try:
            await asyncio.to_thread(child.wait)
        finally:
            child.kill()
