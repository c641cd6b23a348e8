"""What beats what: a higher play of the same shape, or a bomb by the table of cuts."""

from enum import Enum, StrEnum, auto

from tienlen_rules.cards import Rank
from tienlen_rules.plays import Play, Shape


class Kind(Enum):
    """The plays that cut or can be cut."""

    ONE_TWO = auto()
    PAIR_OF_TWOS = auto()
    THREE_TWOS = auto()
    THREE_PAIRS = auto()
    QUAD = auto()
    FOUR_PAIRS = auto()
    FIVE_PAIRS = auto()


_TWOS = {1: Kind.ONE_TWO, 2: Kind.PAIR_OF_TWOS, 3: Kind.THREE_TWOS}
PAIR_BOMBS = {3: Kind.THREE_PAIRS, 4: Kind.FOUR_PAIRS, 5: Kind.FIVE_PAIRS}
"""The double runs that are bombs, by their number of pairs."""


def kind_of(play: Play) -> Kind | None:
    """The play's row or column in the table of cuts. Four twos are a quad."""
    if play.shape is Shape.QUAD:
        return Kind.QUAD
    if play.shape is Shape.DOUBLE_RUN:
        return PAIR_BOMBS.get(len(play) // 2)
    return _TWOS[len(play)] if play.top.rank is Rank.TWO else None


class CutTable(StrEnum):
    """Which bombs cut which plays."""

    CLASSIC = "classic"
    SOUTHERN = "southern"

    def cuts(self, bomb: Play, play: Play) -> bool:
        """Whether the table lets `bomb` cut `play`, a play of another shape or size."""
        return kind_of(play) in _CUTS[self].get(kind_of(bomb), ())

    def beats(self, answer: Play, play: Play) -> bool:
        """Whether `answer` may be played over `play`.

        >>> quad, twos = Play.parse("5s 5c 5d 5h"), Play.parse("2s 2h")
        >>> CutTable.CLASSIC.beats(quad, twos), CutTable.SOUTHERN.beats(quad, twos)
        (False, True)
        """
        if answer.shape is play.shape and len(answer.cards) == len(play.cards):
            return answer.cards[-1] > play.cards[-1]
        return self.cuts(answer, play)


_CUTS: dict[CutTable, dict[Kind | None, set[Kind]]] = {
    CutTable.CLASSIC: {
        Kind.THREE_PAIRS: {Kind.ONE_TWO},
        Kind.QUAD: {Kind.ONE_TWO},
        Kind.FOUR_PAIRS: {Kind.PAIR_OF_TWOS, Kind.QUAD},
        Kind.FIVE_PAIRS: {Kind.THREE_TWOS},
    },
    CutTable.SOUTHERN: {
        Kind.THREE_PAIRS: {Kind.ONE_TWO},
        Kind.QUAD: {Kind.ONE_TWO, Kind.PAIR_OF_TWOS, Kind.THREE_PAIRS},
        Kind.FOUR_PAIRS: {Kind.ONE_TWO, Kind.PAIR_OF_TWOS, Kind.THREE_PAIRS, Kind.QUAD},
        Kind.FIVE_PAIRS: {
            Kind.ONE_TWO,
            Kind.PAIR_OF_TWOS,
            Kind.THREE_TWOS,
            Kind.THREE_PAIRS,
            Kind.QUAD,
            Kind.FOUR_PAIRS,
        },
    },
}
