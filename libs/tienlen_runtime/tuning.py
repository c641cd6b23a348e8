"""What a process that holds thousands of connections asks of Python and of the system."""

import asyncio
import gc
import os
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

# Python's own trigger counts objects made less objects freed. That swings with every batch, and
# says little about how many young objects there are to look over. So a clock sets the pace.
_YOUNG_COLLECTION_SECONDS = 0.2
# A full collection takes 0.1 ms for each open stream.
_FULL_COLLECTION_SECONDS = 30 * 60
_BACKSTOP_THRESHOLDS = (50_000, 1, 100_000)
# For macOS, which reports no hard limit but will not grant that.
_WANTED_OPEN_FILES = 65_536


def calm_garbage_collector() -> None:
    """Call this in the loop, once started: all that exists by then is never looked over again."""
    loop = asyncio.get_running_loop()

    def collect(generation: int, seconds: float) -> None:
        gc.collect(generation)
        loop.call_later(seconds, collect, generation, seconds)

    collect(2, _FULL_COLLECTION_SECONDS)
    gc.freeze()
    gc.set_threshold(*_BACKSTOP_THRESHOLDS)
    collect(1, _YOUNG_COLLECTION_SECONDS)


def stop_threads_preempting() -> None:
    """Call this before gRPC starts its threads, which inherit it.

    gRPC wakes a thread for each step of each call. By default Linux lets that thread push the event
    loop off a busy core, about nine times a move. Under the batch policy it waits its turn, and
    then deals with many steps at once. The process's share of the CPU stays the same.
    """
    if sys.platform != "linux":
        return
    with suppress(OSError):  # Some sandboxes have no scheduling policies.
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def run_on_fast_loop(main: Coroutine[Any, Any, Result]) -> Result:
    """`asyncio.run`, on uvloop where there is one."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def allow_open_files() -> int:
    """Raise the limit on open files, often only 1,024, as far as is allowed. Returns it."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    allowed, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if allowed == resource.RLIM_INFINITY else allowed
