"""Tới trắng: the 13-card hands that win as they are dealt."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from tienlen_rules.cards import Card, Hand, Rank, by_rank, cards_in
from tienlen_rules.options import INSTANT_WIN_HAND_SIZE

_SPADES = 0x1_1111_1111_1111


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


def find_instant_win(masks: Sequence[int]) -> InstantWin | None:
    """The strongest instant win among these hands: by kind, then by the top card of the pattern.

    Only deals of 13 cards to every seat have one.
    """
    if set(map(int.bit_count, masks)) != {INSTANT_WIN_HAND_SIZE}:
        return None
    wins = [
        InstantWin(seat, *pattern)
        for seat, mask in enumerate(masks)
        if _could_win(mask) and (pattern := _strongest_pattern(cards_in(mask)))
    ]
    return max(wins, key=lambda win: (win.kind, win.cards[-1]), default=None)


def _could_win(mask: int) -> bool:
    """A quick test that every pattern passes, since each position read back is checked for one.

    A mask has four bits to a rank. Each suit is shifted onto the spades, so that one operation
    compares the suits of all ranks at once.
    """
    spades, clubs = mask & _SPADES, mask >> 1 & _SPADES
    diamonds, hearts = mask >> 2 & _SPADES, mask >> 3 & _SPADES
    ranks = spades | clubs | diamonds | hearts
    pairs = (spades | clubs) & (diamonds | hearts) | spades & clubs | diamonds & hearts
    has_quad = spades & clubs & diamonds & hearts != 0
    return ranks.bit_count() >= 12 or pairs.bit_count() >= 5 or has_quad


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
