"""The levels, and the limits that they share."""

from enum import StrEnum

MAX_HAND = 17
"""The most cards that any table deals to a seat."""

SEARCH_WORK = 12_000
"""The network evaluations that `expert` may spend on a move."""

SEARCH_SECONDS = 0.17
"""When `expert` stops, even with work left: on a slow or busy machine."""


class Level(StrEnum):
    """Weakest first."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"

    @property
    def strength(self) -> int:
        return list(Level).index(self)

    @property
    def needs_kernels(self) -> bool:
        return self in (Level.HARD, Level.EXPERT)
