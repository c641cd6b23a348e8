"""Work that outlives the call that began it, and is waited for at shutdown."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from tienlen_runtime.errors import ApiError
from tienlen_runtime.logs import adopt_request_id, log

Result = TypeVar("Result")

_FINISH_SECONDS = 10


class Tasks:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[Any], asyncio.Future[Any] | None] = {}
        self._loops: list[asyncio.Task[Any]] = []

    def shield(self, work: Coroutine[Any, Any, Result]) -> "asyncio.Future[Result]":
        """Run `work` to its end, even if whoever awaits it is cancelled."""
        # As `asyncio.shield` does, but in one callback where that would make three.
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._start(work, outcome)
        return outcome

    def spawn(self, work: Coroutine[Any, Any, object]) -> "asyncio.Task[None]":
        """Run `work` in the background. Nobody waits for it, so a failure is logged."""
        return self._start(_logged(work))

    def forever(self, work: Coroutine[Any, Any, NoReturn]) -> None:
        """Run `work` until shutdown."""
        self._loops.append(self._start(work))

    def every(
        self,
        seconds: float,
        work: Callable[[], Awaitable[object]],
        sooner: asyncio.Event | None = None,
    ) -> None:
        """Run `work` again and again until shutdown, and early whenever `sooner` is set."""

        async def repeat(sooner: asyncio.Event) -> NoReturn:
            while True:
                await wait_for(sooner, seconds)
                sooner.clear()
                adopt_request_id()
                await _logged(work())

        self.forever(repeat(sooner or asyncio.Event()))

    def stop_loops(self) -> None:
        for loop in self._loops:
            loop.cancel()

    async def finish(self) -> None:
        """Wait for all that is running, and all that it starts."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_SECONDS):
                while self._running:
                    await asyncio.wait(self._running.keys())
        for task in self._running:
            task.cancel()

    def _start(
        self, work: Coroutine[Any, Any, Result], outcome: "asyncio.Future[Result] | None" = None
    ) -> "asyncio.Task[Result]":
        task = asyncio.create_task(work)
        self._running[task] = outcome
        task.add_done_callback(self._settle)
        return task

    def _settle(self, task: "asyncio.Task[Any]") -> None:
        outcome = self._running.pop(task)
        # Collected even when nobody is waiting, or asyncio would complain.
        error = None if task.cancelled() else task.exception()
        if outcome is None or outcome.done():
            return
        if task.cancelled():
            outcome.cancel()
        elif error is not None:
            outcome.set_exception(error)
        else:
            outcome.set_result(task.result())


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    """Wait until `event` is set, or the time is up."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def acquire_within(lock: asyncio.Lock | asyncio.Semaphore, seconds: float) -> bool:
    """False when the time ran out. A free lock, which is the usual case, costs no timer."""
    if not lock.locked():
        return await lock.acquire()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await lock.acquire()
    return False


async def _logged(work: Awaitable[object]) -> None:
    try:
        await work
    except ApiError as error:
        # An outage is logged once, where it is seen. Whatever was due is picked up again later.
        log.debug("background work put off", reason=error.reason)
    except Exception:
        log.exception("background work failed")
