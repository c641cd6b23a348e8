"""One measured stretch of play, and its figures."""

import asyncio
import math
import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tienlen import TienlenError
from tienlen_cli.load.table import PlayedTable

_PAUSE_AFTER_FAILURE = 0.1
_LEAD_SECONDS_A_TABLE = 0.0002


@dataclass(frozen=True)
class Figures:
    """Latency runs from when a move was due until the opponent saw it."""

    moves: int
    moves_per_second: float
    latency_ms_p50: float
    latency_ms_p99: float
    latency_ms_max: float
    errors: int
    """Failed tries, even those that the SDK repeated with success, and tables lost."""
    error_reasons: dict[str, int]


class Trial:
    """Each table moves once a `period`, for `seconds`.

    When `paced`, a move is due at its time however late the one before it was, so a stall is
    charged to every move that it held up. Otherwise a move is due when it is sent, and `period`
    is only the least time between two.
    """

    def __init__(self, seconds: float, period: float, *, paced: bool) -> None:
        self.errors: Counter[str] = Counter()
        self._seconds, self._period, self._paced = seconds, period, paced
        self._end = 0.0
        self._moves = 0
        self._latencies: list[float] = []

    async def play(self, tables: Sequence[PlayedTable]) -> None:
        # Setting thousands of tables going takes a moment, which is no delay of the server's.
        start = time.monotonic() + _LEAD_SECONDS_A_TABLE * len(tables)
        self._end = start + self._seconds
        # The table that has waited longest starts first, so that none runs out its turn clock.
        in_order = sorted(tables, key=lambda table: table.moved_at)
        starts = sorted(start + random.uniform(0, self._period) for _ in tables)
        await asyncio.gather(*map(self._play_one, in_order, starts))

    async def _play_one(self, table: PlayedTable, due: float) -> None:
        try:
            while due < self._end and time.monotonic() < self._end and not table.has_ended:
                try:
                    await table.reach_turn()
                    if (early := due - time.monotonic()) > 0:
                        await asyncio.sleep(early)
                    # A timer may fire a little early, and the move then counts from its sending.
                    due = min(due, time.monotonic()) if self._paced else time.monotonic()
                    seen = await table.move()
                except TienlenError:
                    await asyncio.sleep(_PAUSE_AFTER_FAILURE)
                    continue
                self._moves += seen <= self._end
                self._latencies.append(seen - due)
                due += self._period
        finally:
            if table.has_ended:
                self.errors["TABLE_LOST"] += 1
            self._charge_unmade(due)

    def figures(self) -> Figures:
        ranked = sorted(self._latencies) or [0.0]

        def milliseconds(share: float) -> float:
            return round(1000 * ranked[math.ceil(share * len(ranked)) - 1], 2)

        return Figures(
            moves=self._moves,
            moves_per_second=round(self._moves / self._seconds, 1),
            latency_ms_p50=milliseconds(0.5),
            latency_ms_p99=milliseconds(0.99),
            latency_ms_max=milliseconds(1),
            errors=self.errors.total(),
            error_reasons=dict(self.errors.most_common()),
        )

    def _charge_unmade(self, due: float) -> None:
        """Moves that fell due and were never seen count with the wait that they had so far."""
        now = time.monotonic()
        while self._paced and due < min(now, self._end):
            self._latencies.append(now - due)
            due += self._period
