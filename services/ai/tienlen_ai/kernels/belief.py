"""The belief network: how well a guess at a rival's hand fits the way that rival has played.

It is trained to tell real hands from ones drawn at random from the unseen cards, so its output is
the log of how much likelier than chance the guess is.
"""

from tienlen_ai.kernels.features import (
    SHAPES,
    SIZES,
    TABLE_INPUTS,
    Layout,
    put_ranks,
    put_rival,
    shape_and_rank,
)
from tienlen_ai.kernels.game import FAMILIES, Game, unseen_by
from tienlen_ai.kernels.jit import kernel
from tienlen_ai.kernels.machine import count_bits, highest_bit, lowest_bit
from tienlen_ai.kernels.network import Signals, put
from tienlen_ai.kernels.plans import Planner, plan
from tienlen_ai.kernels.plays import RANKS, TWOS, can_beat, cards_above, rank_counts, ranks_with

_layout = Layout()
_layout.block(TABLE_INPUTS)  # For `put_rival`.
_SEATS = _layout.block(3)
_POOL = _layout.block(RANKS * 4)
_POOL_SIZE = _layout.block(1)
_HELD = _layout.block(RANKS * 4)
_PLANNED = _layout.block(SHAPES * RANKS)
_PLAN_SIZE = _layout.block(SIZES)
_WITHHELD = _layout.block(FAMILIES * 3)
_SKIPPED = _layout.block(2 * 3)
_SPLIT = _layout.block(4)
_MEASURES = _layout.block(2)
BELIEF_INPUTS = _layout.size


@kernel
def describe_conduct(signals: Signals, game: Game, seat: int) -> None:
    """Start the inputs afresh with what the seat to move knows of `seat`."""
    signals.count = 0
    unseen = unseen_by(game, game.turn)
    put_rival(signals, game, seat, 0)
    put(signals, _SEATS + game.seats - 2, 1)
    put_ranks(signals, _POOL, unseen)
    put(signals, _POOL_SIZE, 4 * count_bits(game.hands[seat]) / count_bits(unseen) - 1)


@kernel
def describe_guess(signals: Signals, planner: Planner, game: Game, seat: int, hand: int) -> None:
    """Add the inputs for `seat` holding `hand`."""
    put_ranks(signals, _HELD, hand)
    plan(planner, hand)
    singles = 0
    for index in range(planner.count):
        put(signals, _PLANNED + shape_and_rank(planner.plays[index]), 1)
        if count_bits(planner.plays[index]) == 1:
            singles |= planner.plays[index]
    put(signals, _PLAN_SIZE + planner.count, 1)
    put(signals, _MEASURES, planner.cost / 200 - 1)
    put(signals, _MEASURES + 1, count_bits(hand & TWOS))
    for family in range(FAMILIES):
        declined = game.declined[FAMILIES * seat + family]
        if declined:
            # Whether it had no answer, one that spoils its plan, or one to spare.
            grade = int(can_beat(hand, declined, game.cuts))
            for index in range(planner.count):
                if not planner.plays[index] & TWOS and can_beat(planner.plays[index], declined, 0):
                    grade = 2
            put(signals, _WITHHELD + 3 * family + grade, 1)
    # Loose singles that it could have shed in place of the higher one that it chose.
    led, answered = game.led[seat], game.answered[seat]
    if count_bits(led) == 1:
        put(signals, _SKIPPED + min(count_bits(singles & (led - 1)), 2), 1)
    if answered:
        between = cards_above(1 << lowest_bit(answered)) & ((1 << highest_bit(answered)) - 1)
        put(signals, _SKIPPED + 3 + min(count_bits(singles & between), 2), 1)
    split = ranks_with(rank_counts(singles), 1) & ranks_with(rank_counts(game.played[seat]), 1)
    put(signals, _SPLIT + min(count_bits(split), 3), 1)
