"""The critic network: what each seat can still expect from a hand whose cards are all known.

Training shows it the real hands, to tell good moves from good luck. Search shows it only hands
that it has imagined. Seats are numbered from the one to move.
"""

from tienlen_ai.kernels.features import SHAPES, SIZES, Layout, put_rules, shape_and_rank, shape_of
from tienlen_ai.kernels.game import MAX_SEATS, Game, point_worth
from tienlen_ai.kernels.jit import Floats, kernel
from tienlen_ai.kernels.machine import count_bits, highest_bit
from tienlen_ai.kernels.network import OUTPUT, Signals, evaluate, put
from tienlen_ai.kernels.plans import Planner, plan
from tienlen_ai.kernels.plays import RANKS, can_beat, cards_above

_THREATS = 5

_layout = Layout()
_TABLE = _layout.block(9)
_RULES = _layout.block(5)
_TO_BEAT = _layout.block(SHAPES * RANKS)
_OWNER = _layout.block(MAX_SEATS)
_CHAIN = _layout.block(1)
_SEATS = _layout.size

_seat = Layout()
_PLACE = _seat.block(MAX_SEATS)
_SIZE = _seat.block(SIZES)
_STANDING = _seat.block(4)
_NOT_STARTED = _seat.block(1)
_PLANNED = _seat.block(SHAPES * RANKS)
_THREAT = _seat.block(SHAPES * _THREATS)
_PLAN_SIZE = _seat.block(SIZES)
_BEATABLE = _seat.block(SIZES)
_MEASURES = _seat.block(3)
_SEAT_INPUTS = _seat.size
CRITIC_INPUTS = _SEATS + MAX_SEATS * _SEAT_INPUTS


@kernel
def _put_hand(signals: Signals, planner: Planner, game: Game, seat: int, block: int) -> None:
    hand = game.hands[seat]
    put(signals, block + _SIZE + count_bits(hand), 1)
    if not game.played[seat]:
        put(signals, block + _NOT_STARTED, 1)
    plan(planner, hand)
    beatable = 0
    follows = False
    for index in range(planner.count):
        play = planner.plays[index]
        threats = 0
        for other in range(game.seats):
            if other != seat and (game.live >> other) & 1:
                if count_bits(play) == 1:
                    threats += count_bits(game.hands[other] & cards_above(play))
                else:
                    threats += can_beat(game.hands[other], play, game.cuts)
        grade = min(threats, 3) + (threats > 5)
        put(signals, block + _PLANNED + shape_and_rank(play), 1)
        put(signals, block + _THREAT + _THREATS * shape_of(play) + grade, 1)
        beatable += threats > 0
        follows |= game.to_beat != 0 and can_beat(play, game.to_beat, game.cuts)
    if (game.locked >> seat) & 1:
        put(signals, block + _STANDING, 1)
    elif game.to_beat:
        able = can_beat(hand, game.to_beat, game.cuts)
        put(signals, block + _STANDING + 1 + able + follows, 1)
    put(signals, block + _PLAN_SIZE + planner.count, 1)
    put(signals, block + _BEATABLE + beatable, 1)
    put(signals, block + _MEASURES, planner.cost / 200 - 1)
    put(signals, block + _MEASURES + 1, highest_bit(hand) / 8 - 5)
    put(signals, block + _MEASURES + 2, beatable - planner.count / 2 - 1)


@kernel
def appraise(critic: Floats, signals: Signals, planner: Planner, game: Game) -> None:
    """Evaluate an unfinished hand, for `expectation` to read."""
    signals.count = 0
    put(signals, _TABLE + 3 * (game.seats - 2) + count_bits(game.live) - 2, 1)
    put_rules(signals, _RULES, game)
    if game.to_beat:
        put(signals, _TO_BEAT + shape_and_rank(game.to_beat), 1)
        put(signals, _OWNER + (game.owner - game.turn) % game.seats, 1)
    if game.chain:
        put(signals, _CHAIN, game.chain / 3)
    for seat in range(game.seats):
        block = _SEATS + _SEAT_INPUTS * ((seat - game.turn) % game.seats)
        if (game.live >> seat) & 1:
            _put_hand(signals, planner, game, seat, block)
        else:
            put(signals, block + _PLACE + game.places[seat], 1)
    evaluate(critic, signals)


@kernel
def output_for(game: Game, seat: int) -> int:
    return OUTPUT + (seat - game.turn) % game.seats


@kernel
def expectation(signals: Signals, game: Game, seat: int) -> float:
    """The utility that `seat` can expect: its points, and the network's guess at the rest."""
    return float(point_worth(game) * game.points[seat] + signals.sums[output_for(game, seat)])
