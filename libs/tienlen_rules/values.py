"""What twos and bombs are worth when they are cut, or left to rot."""

from collections.abc import Iterator
from functools import lru_cache

from tienlen_rules.cards import Card, Hand, Rank, Suit, by_rank
from tienlen_rules.cuts import PAIR_BOMBS, Kind, kind_of
from tienlen_rules.plays import Play

_TWO_VALUES = {Suit.SPADES: 1, Suit.CLUBS: 1, Suit.DIAMONDS: 2, Suit.HEARTS: 2}
_BOMB_VALUES: dict[Kind | None, int] = {
    Kind.THREE_PAIRS: 3,
    Kind.QUAD: 4,
    Kind.FOUR_PAIRS: 5,
    Kind.FIVE_PAIRS: 6,
}


def value_of(play: Play) -> int:
    """The points at stake in a play: twos one by one, a bomb by its kind, anything else 0.

    >>> [value_of(Play.parse(text)) for text in ("2h", "9s 9c 9d 9h", "2s 2c 2d 2h", "ah")]
    [2, 4, 6, 0]
    """
    if play.top.rank is Rank.TWO:
        return sum(_TWO_VALUES[card.suit] for card in play)
    return _BOMB_VALUES.get(kind_of(play), 0)


def rotten_plays(hand: Hand) -> tuple[Play, ...]:
    """The hand's bombs and twos, grouped for the highest total with no card used twice.

    >>> from tienlen_rules import parse_hand
    >>> rotten_plays(parse_hand("3s 3c 4s 4c 5s 5c 5d 5h 9d 2h"))
    (Play(5S 5C 5D 5H), Play(2H))
    """
    bombs = _best_bombs(tuple(card for card in hand if card.rank is not Rank.TWO))
    return (*bombs, *(Play.of([card]) for card in hand if card.rank is Rank.TWO))


@lru_cache(maxsize=4096)
def _best_bombs(cards: Hand) -> tuple[Play, ...]:
    """The lowest card either begins a bomb or is in none. The cache keeps large hands quick."""
    if not cards:
        return ()
    groupings = [
        (bomb, *_best_bombs(tuple(card for card in cards if card not in bomb.cards)))
        for bomb in _bombs_from(by_rank(cards)[cards[0].rank :])
    ]
    groupings.append(_best_bombs(cards[1:]))
    return max(groupings, key=lambda bombs: (sum(map(value_of, bombs)), -len(bombs)))


def _bombs_from(groups: list[list[Card]]) -> Iterator[Play]:
    """One bomb of each kind that starts at the first group; suits do not change a bomb's value."""
    if len(groups[0]) == 4:
        yield Play.of(groups[0])
    for pairs in PAIR_BOMBS:
        cards = [card for group in groups[:pairs] for card in group[:2]]
        if len(cards) == 2 * pairs:
            yield Play.of(cards)
