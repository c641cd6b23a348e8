"""Tới trắng: the 13-card hands that win as they are dealt."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from tienlen_rules.cards import Card, Hand, Rank, by_rank
from tienlen_rules.options import INSTANT_WIN_HAND_SIZE


class InstantWinKind(IntEnum):
    """The winning patterns, weakest first."""

    SIX_PAIRS = 1
    FIVE_CONSECUTIVE_PAIRS = 2
    FOUR_TWOS = 3
    DRAGON = 4
    """A run from 3 to A (sảnh rồng)."""


@dataclass(frozen=True, slots=True)
class InstantWin:
    seat: int
    kind: InstantWinKind
    cards: Hand
    """The cards of the pattern: the highest, where the hand offers a choice."""


def find_instant_win(hands: Sequence[Hand]) -> InstantWin | None:
    """The strongest instant win in a deal: by kind, then by the pattern's top card.

    Only deals of 13 cards to every seat have one.
    """
    if any(len(hand) != INSTANT_WIN_HAND_SIZE for hand in hands):
        return None
    wins = [
        InstantWin(seat, *pattern)
        for seat, hand in enumerate(hands)
        if (pattern := _strongest_pattern(hand))
    ]
    return max(wins, key=lambda win: (win.kind, win.cards[-1]), default=None)


def _strongest_pattern(hand: Hand) -> tuple[InstantWinKind, Hand] | None:
    groups = by_rank(hand)
    below_twos, twos = groups[: Rank.TWO], groups[Rank.TWO]
    if all(below_twos):
        return InstantWinKind.DRAGON, tuple(group[-1] for group in below_twos)
    if len(twos) == 4:
        return InstantWinKind.FOUR_TWOS, tuple(twos)
    # A quad is two pairs, and a triple one.
    paired = [card for group in groups for card in group[len(group) % 2 :]]
    if len(paired) >= 2 * 5 and (run := _highest_five_pairs(below_twos)):
        return InstantWinKind.FIVE_CONSECUTIVE_PAIRS, run
    if len(paired) == 2 * 6:
        return InstantWinKind.SIX_PAIRS, tuple(paired)
    return None


def _highest_five_pairs(groups: list[list[Card]]) -> Hand | None:
    for low in reversed(range(len(groups) - 4)):
        window = groups[low : low + 5]
        if all(len(group) >= 2 for group in window):
            return tuple(card for group in window for card in group[-2:])
    return None
