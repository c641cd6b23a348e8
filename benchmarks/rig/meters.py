"""What other processes use, as the kernel counts it."""

from collections.abc import Iterable
from contextlib import suppress

import psutil

from rig.servers import Servers


def cpu_seconds(pids: Iterable[int]) -> float:
    """User and system time of every thread of these processes, and of their children."""
    total = 0.0
    for process in map(psutil.Process, pids):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used = member.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
    return total


def resident_megabytes(pid: int) -> float:
    return round(psutil.Process(pid).memory_info().rss / 1e6, 1)


class CpuMeter:
    """The CPU that each part of a deployment has used since the meter was made."""

    def __init__(self, servers: Servers) -> None:
        self._parts = {
            "lobby": [lobby.pid for lobby in servers.lobbies],
            "engine": [servers.engine.pid],
            "database": [servers.postgres.pid] if servers.postgres else [],
        }
        self._before = {part: cpu_seconds(pids) for part, pids in self._parts.items()}

    def microseconds(self, *, per: int) -> dict[str, float]:
        return {
            part: round(1e6 * (cpu_seconds(pids) - self._before[part]) / per, 1)
            for part, pids in self._parts.items()
        }
