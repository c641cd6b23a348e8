"""Playing a match's deals, on several processes."""

import functools
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing
from pathlib import Path

from tienlen_ai.arena import journal
from tienlen_ai.arena.match import DealResult, Match, play_deal
from tienlen_ai.arena.players import ArenaError, Player, open_player

_DEALS_PER_TASK = 4


def run_match(
    match: Match, deals: int, workers: int = 1, journal_path: Path | None = None
) -> Generator[DealResult, None, None]:
    """Yield the result of each of the first `deals` deals, starting with those in the journal."""
    with ExitStack() as resources:
        # Opening the players here finds mistakes early, and compiles once for all the workers.
        a, b = open_player(match.a, resources), open_player(match.b, resources)
        kept = journal.open_journal(journal_path, match) if journal_path else []
        done = {result.number: result for result in kept if 0 <= result.number < deals}
        yield from done.values()
        numbers = [number for number in range(deals) if number not in done]
        if workers == 1 or len(numbers) <= _DEALS_PER_TASK:
            results = (play_deal(match, a, b, number) for number in numbers)
        else:
            results = _play_in_workers(match, numbers, workers)
        for result in resources.enter_context(closing(results)):
            if journal_path:
                journal.append(journal_path, result)
            yield result


def _play_in_workers(
    match: Match, numbers: Sequence[int], workers: int
) -> Generator[DealResult, None, None]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(functools.partial(_play, match), numbers, chunksize=_DEALS_PER_TASK)
    except BrokenProcessPool:
        raise ArenaError("A worker process died.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@functools.cache
def _player(name: str) -> Player:
    """A worker's players last as long as it does."""
    return open_player(name, ExitStack())


def _play(match: Match, number: int) -> DealResult:
    return play_deal(match, _player(match.a), _player(match.b), number)
