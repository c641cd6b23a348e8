"""How many cores this process may use."""

import math
import os
from pathlib import Path

_CGROUP_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def usable_cores(cgroup_limit: Path = _CGROUP_LIMIT) -> int:
    """The cores it may run on, or its container's CPU limit if that is lower."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, cgroup_limit.read_text().split())
    except (OSError, ValueError):  # No such file, or the quota is "max".
        return cores or 1
    return min(cores or 1, math.ceil(quota / period))
