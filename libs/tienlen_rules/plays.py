"""Plays, the shapes they come in, and the pass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Final, Self, TypeAlias

from tienlen_rules.cards import Card, Hand, Rank, format_cards, mask_of, parse_cards
from tienlen_rules.errors import IllegalMoveError, Refusal

SHORTEST_RUN = 3
"""The fewest ranks in a run or a double run."""

LONGEST_BOMB = 5
"""The most pairs in a double run that is a bomb."""


class Shape(Enum):
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    QUAD = "quad"
    RUN = "run"
    DOUBLE_RUN = "double run"


SETS = {1: Shape.SINGLE, 2: Shape.PAIR, 3: Shape.TRIPLE, 4: Shape.QUAD}
"""The shapes of one rank, by their number of cards."""

RUNS = {1: Shape.RUN, 2: Shape.DOUBLE_RUN}
"""The shapes of consecutive ranks, by their number of cards of each rank."""


@dataclass(frozen=True, slots=True, repr=False)
class Play:
    """Cards that make a combination. Build one with `Play.of` or `Play.parse`.

    >>> play = Play.parse("5h 3s 4d")
    >>> play, play.shape, play.top, len(play)
    (Play(3S 4D 5H), <Shape.RUN: 'run'>, 5H, 3)
    """

    shape: Shape
    cards: Hand
    mask: int
    """`mask_of(cards)`."""

    @classmethod
    def of(cls, cards: Iterable[Card]) -> Self:
        """The play that these cards make, in any order.

        Raises IllegalMoveError with DUPLICATE_CARD or NOT_A_COMBINATION.
        """
        ordered = tuple(sorted(cards))
        refuse_duplicates(ordered)
        return cls(_shape_of(ordered), ordered, mask_of(ordered))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The play written in card text."""
        return cls.of(parse_cards(text))

    @property
    def top(self) -> Card:
        """The highest card, which ranks plays of the same shape and size."""
        return self.cards[-1]

    @property
    def is_bomb(self) -> bool:
        """Whether this is a quad, or three to five consecutive pairs."""
        if self.shape is Shape.DOUBLE_RUN:
            return len(self.cards) <= 2 * LONGEST_BOMB
        return self.shape is Shape.QUAD

    def matches(self, other: "Play") -> bool:
        """Whether both plays have the same shape and number of cards."""
        return self.shape is other.shape and len(self.cards) == len(other.cards)

    def describe(self) -> str:
        """The shape and size in words.

        >>> Play.parse("3s 3c 4s 4c 5s 5c").describe()
        '3 consecutive pairs'
        """
        if self.shape is Shape.RUN:
            return f"a run of {len(self)} cards"
        if self.shape is Shape.DOUBLE_RUN:
            return f"{len(self) // 2} consecutive pairs"
        return f"a {self.shape.value}"

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __str__(self) -> str:
        return format_cards(self.cards)

    def __repr__(self) -> str:
        return f"Play({self})"


class Pass(Enum):
    """The type of `PASS`."""

    PASS = "pass"

    def __str__(self) -> str:
        return "pass"

    def __repr__(self) -> str:
        return "PASS"


PASS: Final = Pass.PASS

Move: TypeAlias = Play | Pass
"""What a seat does on its turn."""

Attempt: TypeAlias = Iterable[Card] | Pass
"""What a seat asks to do: a move, or any cards at all, in any order."""


def refuse_duplicates(cards: tuple[Card, ...]) -> None:
    if len(set(cards)) != len(cards):
        raise IllegalMoveError(Refusal.DUPLICATE_CARD, "A play cannot use the same card twice.")


def _shape_of(cards: Hand) -> Shape:
    if not cards:
        raise IllegalMoveError(Refusal.NOT_A_COMBINATION, "A play needs at least one card.")
    ranks = [card.rank for card in cards]
    if ranks[0] == ranks[-1]:
        return SETS[len(cards)]
    span = range(ranks[0], ranks[-1] + 1)
    for width, shape in RUNS.items():
        if len(span) >= SHORTEST_RUN and ranks == [rank for rank in span for _ in range(width)]:
            if ranks[-1] is Rank.TWO:
                raise IllegalMoveError(Refusal.NOT_A_COMBINATION, "A two cannot be part of a run.")
            return shape
    raise IllegalMoveError(
        Refusal.NOT_A_COMBINATION,
        "Those cards are not a pair, a triple, a quad, a run or three or more consecutive pairs.",
    )
