"""`medium`: plans its hand, keeps combinations whole, and saves twos and bombs.

A hand's burden is the cost of its cheapest split into plays: about 1 for each play that needs a
lead of its own, less for plays that tend to win a trick, and below 0 for twos and bombs. A move is
worth the burden it sheds, adjusted for the state of the table.
"""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tienlen_ai.choices import distinct_plays
from tienlen_rules import DECK, PASS, Card, Move, Play, Rank, SeatView, Shape, mask_of

_RUN_RANKS = int(Rank.TWO)
_BOMB_BURDEN = -0.6
_TWO_BURDEN = -0.5
_DECISIVE = 10.0
_NEARLY_OUT = 3


class Split(NamedTuple):
    burden: float
    plays: int


def rank_moves(view: SeatView) -> list[Move]:
    """The moves worth considering, best first."""
    worth: dict[Move, float] = {play: _worth(view, play) for play in distinct_plays(view)}
    if view.public.to_beat is not None:
        worth[PASS] = 0
    return sorted(worth, key=worth.__getitem__, reverse=True)


def split(cards: Iterable[Card]) -> Split:
    counts = [0] * len(Rank)
    for card in cards:
        counts[card.rank] += 1
    twos = counts.pop()
    burden, plays = _cheapest(tuple(counts))
    return Split(burden + twos * _TWO_BURDEN, plays + (twos > 0))


@functools.lru_cache(maxsize=1 << 15)
def _cheapest(counts: tuple[int, ...]) -> Split:
    if not any(counts):
        return Split(0, 0)
    options = [(burden, _cheapest(left)) for burden, left in _uses_of_lowest_rank(counts)]
    return min(Split(burden + rest.burden, rest.plays + 1) for burden, rest in options)


def _uses_of_lowest_rank(counts: tuple[int, ...]) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each play that starts at the lowest rank held: its burden, and the counts that it leaves."""
    low = next(rank for rank, count in enumerate(counts) if count)
    height = low / _RUN_RANKS
    by_size = (1.1 - 0.8 * height**2, 1 - 0.9 * height, 0.7 - 0.6 * height, _BOMB_BURDEN)
    yield by_size[counts[low] - 1], (*counts[:low], 0, *counts[low + 1 :])
    for width in (1, 2):
        left = list(counts)
        for top in range(low, _RUN_RANKS):
            if left[top] < width:
                break
            left[top] -= width
            if top - low >= 2:
                yield _BOMB_BURDEN if width == 2 else 0.9 - 0.05 * top, tuple(left)


def _worth(view: SeatView, play: Play) -> float:
    kept = [card for card in view.hand if card not in play.cards]
    if not kept:
        return 2 * _DECISIVE
    after = split(kept)
    if after.plays == 1 and _is_unanswerable(view, play):
        return _DECISIVE
    shed = split(view.hand).burden - after.burden
    # Of two equal plays, the lower goes first.
    shed -= play.top / 1000
    if view.public.to_beat is None:
        return shed + _lead_bonus(view, play)
    return shed + _answer_bonus(view, play, after)


def _lead_bonus(view: SeatView, play: Play) -> float:
    if len(play) in _rival_counts(view):
        # A rival could go out on this, so if it must be led, lead it high.
        return -1.5 + play.top / 30 if len(play) == 1 else -0.2
    return 0.05 * len(play)


def _answer_bonus(view: SeatView, play: Play, after: Split) -> float:
    """What taking the trick is worth, beyond the cards that it sheds."""
    public = view.public
    assert public.to_beat is not None
    assert public.last_player is not None
    bonus = 0.25
    if not play.matches(public.to_beat) or (play.is_bomb and public.cuts):
        bonus += 1.0  # This is what the bomb was saved for.
    if 0 < public.counts[public.last_player] <= _NEARLY_OUT:
        bonus += 1.0
    elif after.plays <= 3 or (play.top.rank is Rank.TWO and public.to_beat.top.rank >= Rank.KING):
        bonus += 0.45
    if len(play) == 1 and 1 in _rival_counts(view):
        bonus += play.top / 30
    if public.rules.frozen_seats and all(
        move is PASS for seat, move in public.history if seat == view.seat
    ):
        bonus += 0.6
    if public.rules.rotten_cards and play.top.rank is Rank.TWO:
        bonus += 0.5 * (min(_rival_counts(view)) <= 2 * _NEARLY_OUT)
    return bonus


def _rival_counts(view: SeatView) -> list[int]:
    public = view.public
    return [
        count
        for seat, count in enumerate(public.counts)
        if count and seat != view.seat and seat not in public.frozen
    ]


def _is_unanswerable(view: SeatView, play: Play) -> bool:
    """A card counter's quick test, which does not look for bombs."""
    if len(play) > max(_rival_counts(view)):
        return True
    seen = view.public.played | mask_of(view.hand)
    higher = [card.rank for card in DECK[play.top :] if not seen >> (card - 1) & 1]
    if play.shape in (Shape.RUN, Shape.DOUBLE_RUN):
        return all(rank is Rank.TWO for rank in higher)
    return play.top.rank not in higher and all(higher.count(rank) < len(play) for rank in higher)
