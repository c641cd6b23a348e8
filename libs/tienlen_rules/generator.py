"""Every play in a hand, built rank by rank so that no subset is tried and thrown away."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, product, repeat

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
    return list(iter_legal_plays(hand, to_beat, cut_table))


def iter_legal_plays(
    hand: Hand, to_beat: Play | None = None, cut_table: CutTable = CutTable.CLASSIC
) -> Iterator[Play]:
    """`legal_plays`, one at a time: a hand of most of the deck has too many to hold."""
    groups = by_rank(hand)
    if to_beat is None:
        return _leads(groups)
    top = to_beat.top
    answers = (play for play in _like(to_beat, groups) if play.cards[-1] > top)
    if kind_of(to_beat) is None:
        return answers
    return chain(answers, (bomb for bomb in _bombs(groups) if cut_table.cuts(bomb, to_beat)))


def _leads(groups: list[list[Card]]) -> Iterator[Play]:
    for size in SETS:
        yield from _sets(groups, size)
    for width in RUNS:
        yield from _runs(groups, width, range(SHORTEST_RUN, _RUN_RANKS + 1))


def _like(play: Play, groups: list[list[Card]]) -> Iterator[Play]:
    if width := _RUN_WIDTHS.get(play.shape):
        return _runs(groups, width, [len(play) // width])
    return _sets(groups, len(play))


def _bombs(groups: list[list[Card]]) -> Iterator[Play]:
    return chain(_sets(groups, 4), _runs(groups, _RUN_WIDTHS[Shape.DOUBLE_RUN], PAIR_BOMBS))


def _choices(group: list[Card], size: int) -> list[Hand]:
    """Each way to take `size` cards of one rank, ascending by top card."""
    return sorted(combinations(group, size), key=max)


def _sets(groups: list[list[Card]], size: int) -> Iterator[Play]:
    shape = SETS[size]
    for group in groups:
        if len(group) >= size:
            for cards in _choices(group, size):
                yield Play(shape, cards, mask_of(cards))


def _runs(groups: list[list[Card]], width: int, lengths: Iterable[int]) -> Iterator[Play]:
    """Each choice of `width` cards from every one of some consecutive ranks."""
    shape = RUNS[width]
    choices = [_choices(group, width) if len(group) >= width else [] for group in groups]
    masks = [list(map(mask_of, rank)) for rank in choices]
    for length in lengths:
        for low in range(_RUN_RANKS - length + 1):
            high = low + length - 1
            if not all(choices[low : high + 1]):
                continue
            # The top rank changes slowest. All that is done for each play is done inside `map`.
            for top, top_mask in zip(choices[high], masks[high], strict=True):
                picks: Iterator[Hand]
                if width == 1:
                    picks = product(*groups[low:high], top)
                else:
                    picks = map(sum, product(*choices[low:high], [top]), repeat(()))
                sums = map(sum, product(*masks[low:high], [top_mask]))
                yield from map(Play, repeat(shape), picks, sums)
