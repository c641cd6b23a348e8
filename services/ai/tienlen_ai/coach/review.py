"""Reviewing a move: find the best of the others, then measure the gap on deals not yet seen.

The second step needs its own deals. The winner of the first was partly lucky, so its lead there
overstates the gap.
"""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from tienlen_ai.coach.analysis import Analysis
from tienlen_ai.coach.reasons import find_reason
from tienlen_ai.coach.verdict import Grade, Prospects, Verdict, grade_of
from tienlen_rules import Move, SeatView

SEARCH_WORK = 35_000
COMPARISON_WORK = 70_000

_DEALS_PER_BATCH = 16
_PLAYOUTS_PER_BATCH = 64
_FEWEST_BATCHES, _MOST_BATCHES = 16, 128
# Once the gap is this many standard errors from any other grade, more deals would change nothing.
_SETTLED = 3
_NOTICEABLE_LOSS = 0.01

_Result = TypeVar("_Result")
Steps = Generator[None, None, _Result]
"""Work that pauses every few milliseconds, so that whoever runs it can put other work first."""


class Comparison(NamedTuple):
    loss: float
    standard_error: float
    after_move: Prospects
    after_other: Prospects


def finish(steps: Steps[_Result]) -> _Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: _Result = end.value
        return result


def review_move(view: SeatView, move: Move, seed: int = 0) -> Steps[Verdict | None]:
    """The verdict on a legal move, or None if it was forced. It depends only on the arguments."""
    if view.count_legal_moves() == 1:
        return None
    analysis = Analysis(view, seed)
    others = [other for other in analysis.choices() if other != move]
    best = (yield from find_best(analysis, others, SEARCH_WORK)) if others else move
    loss, error, after_move, after_best = yield from compare(analysis, move, best, COMPARISON_WORK)
    if loss < max(_NOTICEABLE_LOSS, 2 * error):
        best, after_best, loss = move, after_move, 0.0
    grade = grade_of(loss, error)
    reason = None if grade is Grade.GOOD else find_reason(analysis, move, best)
    index = len(view.public.history)
    return Verdict(index, move, best, grade, reason, after_move, after_best, loss)


def find_best(analysis: Analysis, moves: Sequence[Move], work: int) -> Steps[Move]:
    """Sequential halving: each round has an equal share of `work`, and keeps the better half.

    A tie goes to the move that comes first.
    """
    rounds = math.ceil(math.log2(len(moves)))
    totals = dict.fromkeys(moves, 0.0)
    for _ in range(rounds):
        until = analysis.work + work // rounds
        for _ in range(_MOST_BATCHES):
            deals = min(math.ceil(_PLAYOUTS_PER_BATCH / len(totals)), _DEALS_PER_BATCH)
            outcomes = analysis.try_moves(list(totals), deals)
            for move, utility in zip(totals, outcomes.utility, strict=True):
                totals[move] += deals * float(utility)
            yield
            if analysis.work >= until:
                break
        kept = sorted(totals, key=totals.__getitem__, reverse=True)[: (len(totals) + 1) // 2]
        totals = {move: total for move, total in totals.items() if move in kept}
    return next(iter(totals))


def compare(analysis: Analysis, move: Move, other: Move, work: int) -> Steps[Comparison]:
    """What `move` loses against `other`. The error comes from the spread between batches."""
    until = analysis.work + work
    moves = [move] if other == move else [move, other]
    batches, gaps = [], []
    while True:
        batches.append(analysis.try_moves(moves, _DEALS_PER_BATCH))
        gaps.append(float(batches[-1].utility[-1] - batches[-1].utility[0]))
        yield
        if len(batches) < _FEWEST_BATCHES:
            continue
        loss, error = float(np.mean(gaps)), float(np.std(gaps, ddof=1)) / math.sqrt(len(gaps))
        settled = grade_of(loss - _SETTLED * error, 0) is grade_of(loss + _SETTLED * error, 0)
        if settled or analysis.work >= until or len(batches) == _MOST_BATCHES:
            break
    prospects = [analysis.prospects(*pair) for pair in np.mean(batches, 0).T.tolist()]
    return Comparison(loss, error, prospects[0], prospects[-1])
