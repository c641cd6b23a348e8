"""A hand in progress, with every card known, changed in place and without checks.

It mirrors `tienlen_rules` at a few nanoseconds a move, and the tests hold the two together.
Sets of seats are bit masks.
"""

from typing import Annotated

from tienlen_ai.kernels.chance import Dice, below, draw
from tienlen_ai.kernels.jit import Ints, Record, kernel
from tienlen_ai.kernels.machine import count_bits, lowest_bit
from tienlen_ai.kernels.plays import (
    DECK,
    EVERY_RANK,
    FOUR_PAIRS,
    MAX_HAND,
    PASS,
    QUAD,
    THREE_PAIRS,
    TWOS,
    cut_kind,
    length_of,
    rank_counts,
    ranks_with,
    width_of,
)

MAX_SEATS = 4
OVER = -1
CUTS_PAY, ROTTEN, FROZEN = 1, 2, 4
RED_TWOS = 12 << 48

# What a seat's habits are remembered by: singles, pairs, and everything else.
FAMILIES = 3


class Game(Record):
    seats: int
    cuts: int
    """The cut table, laid out as in `plays`."""
    options: int
    turn: int
    to_beat: int
    owner: int
    """The seat that played `to_beat`."""
    live: int
    locked: int
    opening: int
    """The card that the next play must contain, if any."""
    finished: int
    frozen: int
    chain: int
    """The value of the plays cut so far in this trick."""
    debtor: int
    debt: int
    """What `debtor` paid `owner` for the last cut; a further cut refunds it."""
    hands: Annotated[Ints, MAX_SEATS]
    played: Annotated[Ints, MAX_SEATS]
    places: Annotated[Ints, MAX_SEATS]
    """From 0 for the winner. Meaningless while the seat is live."""
    points: Annotated[Ints, MAX_SEATS]
    """Payments for cuts so far, and once the hand is over its whole score."""
    led: Annotated[Ints, MAX_SEATS]
    """Each seat's latest lead."""
    declined: Annotated[Ints, MAX_SEATS * FAMILIES]
    """The latest play of each family that each seat passed on."""
    answered: Annotated[Ints, MAX_SEATS]
    """The latest single that each seat beat, together with the card it used."""


@kernel
def start(game: Game, leader: int, opening: int) -> None:
    """Begin a hand. `seats`, `cuts`, `options` and `hands` are the caller's to set."""
    game.turn = game.owner = leader
    game.opening = opening
    game.live = (1 << game.seats) - 1
    game.to_beat = game.locked = game.finished = game.frozen = game.chain = game.debt = 0
    for seat in range(MAX_SEATS):
        game.played[seat] = game.points[seat] = game.led[seat] = game.answered[seat] = 0
    for index in range(MAX_SEATS * FAMILIES):
        game.declined[index] = 0


@kernel
def deal(game: Game, dice: Dice, first_hand: bool) -> None:
    deck = DECK
    for seat in range(game.seats):
        game.hands[seat] = draw(dice, deck, MAX_HAND if game.seats == 2 else 13)
        deck ^= game.hands[seat]
    dealt = DECK ^ deck
    if not first_hand:
        start(game, below(dice, game.seats), 0)
        return
    for seat in range(game.seats):
        if game.hands[seat] & dealt & -dealt:
            start(game, seat, dealt & -dealt)


@kernel
def next_seat(seats: int, after: int) -> int:
    later = seats & (-2 << after)
    return lowest_bit(later if later else seats)


@kernel
def unseen_by(game: Game, seat: int) -> int:
    seen = game.hands[seat]
    for other in range(game.seats):
        seen |= game.played[other]
    return int(DECK ^ seen)


@kernel
def _value(play: int) -> int:
    if play & TWOS:
        return count_bits(play) + count_bits(play & RED_TWOS)
    kind = cut_kind(play)
    return 3 if kind == THREE_PAIRS else 4 if kind == QUAD else 5 if kind == FOUR_PAIRS else 6


@kernel
def _bombs_value(counts: int, second_run: int) -> int:
    """The quads in `counts`, or one double run and the quads it leaves, if that is worth more."""
    best = 4 * count_bits(ranks_with(counts, 4))
    pairs = ranks_with(counts, 2)
    for length in range(3, 6):
        run = EVERY_RANK >> (52 - 4 * length)
        while second_run and run <= pairs:
            if pairs & run == run:
                quads = count_bits(ranks_with(counts - 2 * run, 4))
                best = max(best, length + (length > 3) + 4 * quads)
            run <<= 4
    return best


@kernel
def rotten_value(hand: int) -> int:
    """The twos and bombs in `hand`, which is too small for three double runs."""
    counts = rank_counts(hand & ~TWOS)
    pairs = ranks_with(counts, 2)
    best = _bombs_value(counts, 0)
    for length in range(3, 6):
        run = EVERY_RANK >> (52 - 4 * length)
        while run <= pairs:
            if pairs & run == run:
                best = max(best, length + (length > 3) + _bombs_value(counts - 2 * run, 1))
            run <<= 4
    return best + count_bits(hand & TWOS) + count_bits(hand & RED_TWOS)


@kernel
def place_points(place: int, seats: int) -> int:
    if seats == 4:
        return 2 - place - (place >= 2)
    return 1 - place if seats == 3 else 1 - 2 * place if seats == 2 else 0


@kernel
def _pay(game: Game, payer: int, payee: int, amount: int) -> None:
    game.points[payer] -= amount
    game.points[payee] += amount


@kernel
def _finish(game: Game) -> None:
    if game.live:
        game.places[lowest_bit(game.live)] = game.finished
    game.live = 0
    game.turn = OVER
    ranked = game.seats - count_bits(game.frozen)
    for seat in range(game.seats):
        place = game.places[seat]
        owed = rotten_value(game.hands[seat]) if game.options & ROTTEN else 0
        if place < ranked:
            game.points[seat] += place_points(place, ranked)
            creditor_place = place - 1
        else:
            owed += 2 * place_points(0, game.seats)
            creditor_place = 0
        for other in range(game.seats):
            if game.places[other] == creditor_place:
                _pay(game, seat, other, owed)


@kernel
def _go_out(game: Game, seat: int) -> None:
    game.places[seat] = game.finished
    game.finished += 1
    game.live ^= 1 << seat
    if game.finished == 1 and game.options & FROZEN:
        for back in range(1, game.seats):
            other = (seat + game.seats - back) % game.seats
            if not game.played[other]:
                game.frozen |= 1 << other
                game.places[other] = game.seats - count_bits(game.frozen)
        game.live ^= game.frozen


@kernel
def _charge_cut(game: Game, play: int) -> None:
    if game.chain or count_bits(play) != count_bits(game.to_beat):
        _pay(game, game.owner, game.debtor, game.debt)
        game.chain += _value(game.to_beat)
        game.debtor = game.owner
        game.debt = game.chain if game.hands[game.owner] else 0
        _pay(game, game.debtor, game.turn, game.debt)


@kernel
def advance(game: Game, move: int) -> None:
    """Make a legal move for the seat whose turn it is."""
    seat = game.turn
    if move == PASS:
        game.locked |= 1 << seat
        family = min(width_of(game.to_beat) * length_of(game.to_beat), FAMILIES) - 1
        game.declined[FAMILIES * seat + family] = game.to_beat
    else:
        if not game.to_beat:
            game.led[seat] = move
        elif count_bits(move) == 1:
            game.answered[seat] = game.to_beat | move
        elif game.options & CUTS_PAY:
            _charge_cut(game, move)
        game.hands[seat] ^= move
        game.played[seat] |= move
        game.to_beat = move
        game.owner = seat
        game.opening = 0
        if not game.hands[seat]:
            _go_out(game, seat)
            if count_bits(game.live) <= 1:
                _finish(game)
                return
    rivals = game.live & ~game.locked & ~(1 << game.owner)
    if rivals:
        game.turn = next_seat(rivals, seat)
    else:
        game.to_beat = game.locked = game.chain = game.debt = 0
        game.turn = next_seat(game.live, game.owner - 1) if game.owner else lowest_bit(game.live)


@kernel
def replay(game: Game, moves: Ints) -> None:
    for move in moves:
        advance(game, move)


@kernel
def point_worth(game: Game) -> float:
    return 0.25 / place_points(0, game.seats)


@kernel
def utility(game: Game, seat: int) -> float:
    """What the hand is worth to a seat that has its place: half for winning, half for points.

    First place is worth one more than last. Payments count only once the hand is over.
    """
    place = game.places[seat]
    points = game.points[seat] if game.turn == OVER else place_points(place, game.seats)
    return float(0.5 * ((place == 0) - 1 / game.seats) + point_worth(game) * points)
