"""Every play in a hand, built rank by rank so that no subset is tried and thrown away."""

from collections.abc import Iterator
from itertools import combinations

from tienlen_rules.cards import Card, Hand, Rank, by_rank, mask_of
from tienlen_rules.cuts import PAIR_BOMBS, CutTable, kind_of
from tienlen_rules.plays import RUNS, SETS, SHORTEST_RUN, Play, Shape

_RUN_RANKS = int(Rank.TWO)  # Every rank below the two.
_RUN_WIDTHS = {shape: width for width, shape in RUNS.items()}


def legal_plays(
    hand: Hand, to_beat: Play | None = None, cut_table: CutTable = CutTable.CLASSIC
) -> list[Play]:
    """Each play in the hand that beats `to_beat`, or with None, each play it can lead.

    Leads come by shape, then size, then top card. Answers come by top card, then any cuts.

    >>> from tienlen_rules import parse_hand
    >>> legal_plays(parse_hand("3s 4s 4h 5d"))[3:]
    [Play(5D), Play(4S 4H), Play(3S 4S 5D), Play(3S 4H 5D)]
    >>> legal_plays(parse_hand("3s 3c 3d 3h 2h"), Play.parse("2s"))
    [Play(2H), Play(3S 3C 3D 3H)]
    """
    groups = by_rank(hand)
    if to_beat is None:
        return list(_leads(groups))
    answers = [play for play in _like(to_beat, groups) if play.top > to_beat.top]
    if kind_of(to_beat) is not None:
        answers += (bomb for bomb in _bombs(groups) if cut_table.cuts(bomb, to_beat))
    return answers


def _leads(groups: list[list[Card]]) -> Iterator[Play]:
    for size in SETS:
        yield from _sets(groups, size)
    for width in RUNS:
        for length in range(SHORTEST_RUN, _RUN_RANKS + 1):
            runs = _runs(groups, width, length)
            if not runs:
                break
            yield from runs


def _like(play: Play, groups: list[list[Card]]) -> list[Play]:
    if width := _RUN_WIDTHS.get(play.shape):
        return _runs(groups, width, len(play) // width)
    return _sets(groups, len(play))


def _bombs(groups: list[list[Card]]) -> Iterator[Play]:
    yield from _sets(groups, 4)
    for pairs in PAIR_BOMBS:
        yield from _runs(groups, _RUN_WIDTHS[Shape.DOUBLE_RUN], pairs)


def _choices(group: list[Card], size: int) -> list[tuple[Hand, int]]:
    """Each way to take `size` cards of one rank, with its mask, ascending by top card."""
    ways = sorted(combinations(group, size), key=max)
    return [(cards, mask_of(cards)) for cards in ways]


def _sets(groups: list[list[Card]], size: int) -> list[Play]:
    return [
        Play(SETS[size], cards, mask)
        for group in groups
        if len(group) >= size
        for cards, mask in _choices(group, size)
    ]


def _runs(groups: list[list[Card]], width: int, length: int) -> list[Play]:
    """Each choice of `width` cards from each of `length` consecutive ranks."""
    shape = RUNS[width]
    plays: list[Play] = []
    streak = 0
    for top in range(_RUN_RANKS):
        streak = streak + 1 if len(groups[top]) >= width else 0
        if streak < length:
            continue
        runs: list[tuple[Hand, int]] = [((), 0)]
        for group in groups[top - length + 1 : top + 1]:
            runs = [
                (cards + more, mask | more_mask)
                for more, more_mask in _choices(group, width)
                for cards, mask in runs
            ]
        plays += (Play(shape, cards, mask) for cards, mask in runs)
    return plays
