"""Lets concurrent callers share one round trip, without making a lone caller wait."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from tienlen_lobby.company import BusyMeter, pause_for_company
from tienlen_lobby.tasks import Tasks, wait_for
from tienlen_runtime import tracing
from tienlen_runtime.logs import adopt_request_id, log, request_id

Item = TypeVar("Item")
Result = TypeVar("Result")

# A batch that takes longer is probably stuck on a frozen peer, so the next one goes ahead.
_PATIENCE_SECONDS = 0.1
# Even an idle replica has crowds, such as the streams that resume on one tick.
_SHORTEST_PAUSE = 0.015


class _Waiter(NamedTuple, Generic[Item, Result]):
    item: Item
    result: asyncio.Future[Result]
    request_id: str
    place_in_trace: object


class Batcher(Generic[Item, Result]):
    """Whatever arrives while one batch is under way goes into the next.

    `run` gives one result for each item, in order. If it raises, every caller gets the error.
    """

    def __init__(
        self, run: Callable[[list[Item]], Awaitable[Sequence[Result]]], tasks: Tasks, size: int
    ) -> None:
        self._run = run
        self._name = getattr(run, "__qualname__", "batch")
        self._tasks = tasks
        self._size = size
        self._waiting: list[_Waiter[Item, Result]] = []
        self._draining = False
        self._crowded = False
        self._due = asyncio.Event()
        self._busy = BusyMeter()

    def submit(self, item: Item, *, at_once: bool = False) -> "asyncio.Future[Result]":
        """`at_once` spares an item, and those ahead of it, the wait for company."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiter(item, result, request_id.get(), tracing.active.place()))
        if at_once or len(self._waiting) >= self._size:
            self._due.set()
        if not self._draining:
            self._draining = True
            self._tasks.spawn(self._drain())
        return result

    async def _drain(self) -> None:
        try:
            while self._waiting:
                if self._crowded and not self._due.is_set():
                    pause = max(_SHORTEST_PAUSE, pause_for_company(self._busy.share()))
                    await wait_for(self._due, pause)
                batch, self._waiting = self._waiting[: self._size], self._waiting[self._size :]
                if not self._waiting:
                    self._due.clear()
                await asyncio.wait(
                    [self._tasks.spawn(self._answer(batch))], timeout=_PATIENCE_SECONDS
                )
                self._crowded = len(batch) > 1 or bool(self._waiting)
        finally:
            self._draining = False

    async def _answer(self, batch: list[_Waiter[Item, Result]]) -> None:
        items, futures, request_ids, places = zip(*batch, strict=True)
        if len(batch) == 1:
            adopt_request_id(request_ids[0])
        else:
            adopt_request_id()
            log.debug("batch", request_ids=request_ids)
        try:
            with tracing.active.share(self._name, places):
                results = await self._run(list(items))
            for future, result in zip(futures, results, strict=True):
                if not future.done():
                    future.set_result(result)
        except Exception as error:
            for future in futures:
                if not future.done():
                    future.set_exception(error)
