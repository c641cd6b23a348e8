"""Runs the coach's reviews, one at a time, on the time that live moves leave idle."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Self

from tienlen_ai.coach.verdict import Verdict
from tienlen_ai.levels import Level
from tienlen_ai.metrics import REVIEWED
from tienlen_ai.thinker import Thinker
from tienlen_rules import Move, SeatView
from tienlen_runtime.errors import ApiError

if TYPE_CHECKING:
    from tienlen_ai.coach.review import Steps

# Few enough that the last one is answered before the lobby gives up on it.
MOST_WAITING = 8


class Reviewer:
    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self._thread = ThreadPoolExecutor(1, "review")
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self._thread.shutdown)

    async def review(self, view: SeatView, move: Move) -> Verdict | None:
        """Waits for a spare core before each short step. Load never changes the verdict."""
        steps = self._steps(view, move)
        if self._waiting >= MOST_WAITING:
            raise ApiError("OVERLOADED", "The coach is busy. Try again in a moment.")
        self._waiting += 1
        try:
            async with self._turn:
                done, verdict = False, None
                while not done:
                    await self._thinker.spare_core()
                    step = self._thread.submit(_advance, steps)
                    done, verdict = await asyncio.wrap_future(step)
        finally:
            self._waiting -= 1
        if verdict:
            REVIEWED.labels(verdict.grade).inc()
        return verdict

    def _steps(self, view: SeatView, move: Move) -> "Steps[Verdict | None]":
        if self._thinker.offered(Level.EXPERT) is not Level.EXPERT:
            raise ApiError("REVIEWS_OFF", "This server does not review hands.")
        if self._thinker.network is None:
            raise ApiError("UNAVAILABLE", "The coach is still starting. Try again in a moment.")
        from tienlen_ai.coach.review import review_move

        return review_move(view, move)


def _advance(steps: "Steps[Verdict | None]") -> tuple[bool, Verdict | None]:
    """Whether that was the last step, and then the verdict. A future cannot carry StopIteration."""
    try:
        next(steps)
    except StopIteration as end:
        return True, end.value
    return False, None
