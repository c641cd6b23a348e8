"""Waiting for company: work that is done together costs a busy replica far less."""

import asyncio
import time

_PAUSE_WHEN_HALF_BUSY = 0.008
_LONGEST_PAUSE = 0.04
_BUSY_WINDOW_SECONDS = 0.2


def pause_for_company(busy: float) -> float:
    """How long work waits for more, when the event loop works for this share of the time.

    gRPC hands over one call at a time, so even a saturated replica would make batches of two or
    three. The pause is next to nothing while there is time to spare, and steep once there is none.
    """
    return min(_LONGEST_PAUSE, _PAUSE_WHEN_HALF_BUSY * (busy / max(1 - busy, 0.01)) ** 2)


class BusyMeter:
    def __init__(self) -> None:
        self._since, self._used, self._share = time.monotonic(), time.thread_time(), 0.0

    def share(self) -> float:
        """How much of the recent past this thread has spent working."""
        if (elapsed := time.monotonic() - self._since) >= _BUSY_WINDOW_SECONDS:
            used = time.thread_time()
            self._share = (used - self._used) / elapsed
            self._since, self._used = self._since + elapsed, used
        return self._share


class Gathering:
    """Holds calls that come close together, and lets them go on as one group.

    They then take each step one after another, while its code is in the processor's cache.
    """

    def __init__(self) -> None:
        self._busy = BusyMeter()
        self._last_arrival = 0.0
        self._leave: asyncio.Event | None = None

    async def join(self) -> None:
        now = time.monotonic()
        gap, self._last_arrival = now - self._last_arrival, now
        if self._leave is None:
            pause = pause_for_company(self._busy.share())
            if gap >= pause:
                return
            self._leave = asyncio.Event()
            asyncio.get_running_loop().call_later(pause, self._let_go, self._leave)
        await self._leave.wait()

    def _let_go(self, leave: asyncio.Event) -> None:
        self._leave = None
        leave.set()
