"""The options a table plays by, their presets, and how many cards each table is dealt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from tienlen_rules.cuts import CutTable
from tienlen_rules.errors import InvalidRulesError

INSTANT_WIN_HAND_SIZE = 13
_HAND_SIZES = {2: 17, 3: 13, 4: 13}


def hand_size(seats: int) -> int:
    """How many cards each seat is dealt. Raises InvalidRulesError unless there are 2 to 4 seats.

    >>> [hand_size(seats) for seats in (2, 3, 4)]
    [17, 13, 13]
    """
    if seats not in _HAND_SIZES:
        raise InvalidRulesError("seats", f"a table has 2, 3 or 4 seats, not {seats}.")
    return _HAND_SIZES[seats]


class Preset(StrEnum):
    CLASSIC = "classic"
    SOUTHERN = "southern"


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Every option, decided. `Rules()` is classic.

    `Rules(cut_table=CutTable.SOUTHERN)` is the southern cut table alone, as the conformance
    vectors and perft mean "southern"; `Rules.resolve` gives the whole preset.
    """

    cut_table: CutTable = CutTable.CLASSIC
    instant_wins: bool = False
    """Tới trắng: some 13-card hands win as they are dealt."""
    cuts_pay: bool = False
    """Chặt: the seat that is cut pays the cutter."""
    rotten_cards: bool = False
    """Thối: the last seat pays for the twos and bombs left in its hand."""
    frozen_seats: bool = False
    """Cóng: a seat that has played nothing when the first goes out is out, and pays double."""

    @classmethod
    def resolve(
        cls,
        preset: Preset,
        seats: int,
        *,
        cut_table: CutTable | None = None,
        instant_wins: bool | None = None,
        cuts_pay: bool | None = None,
        rotten_cards: bool | None = None,
        frozen_seats: bool | None = None,
    ) -> Self:
        """The preset at a table of this size, with each option that is not None overridden.

        >>> [Rules.resolve(Preset.SOUTHERN, seats).instant_wins for seats in (2, 4)]
        [False, True]
        >>> Rules.resolve(Preset.SOUTHERN, 2, instant_wins=True)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        tienlen_rules.errors.InvalidRulesError: instant_wins: ...
        """
        southern = preset == Preset.SOUTHERN
        if instant_wins is None:
            instant_wins = southern and hand_size(seats) == INSTANT_WIN_HAND_SIZE
        rules = cls(
            cut_table=CutTable(preset) if cut_table is None else cut_table,
            instant_wins=instant_wins,
            cuts_pay=southern if cuts_pay is None else cuts_pay,
            rotten_cards=southern if rotten_cards is None else rotten_cards,
            frozen_seats=southern if frozen_seats is None else frozen_seats,
        )
        rules.check(seats)
        return rules

    def check(self, seats: int) -> None:
        """Raise InvalidRulesError unless a table of this size can play by these rules."""
        dealt = hand_size(seats)
        if self.instant_wins and dealt != INSTANT_WIN_HAND_SIZE:
            raise InvalidRulesError(
                "instant_wins",
                f"instant wins need {INSTANT_WIN_HAND_SIZE}-card hands, "
                f"and {seats} seats are dealt {dealt} cards each.",
            )


CLASSIC = Rules()
