"""A finished hand's score, as payments from one seat to another, so that it sums to zero."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from tienlen_rules.cards import Hand
from tienlen_rules.errors import ImpossiblePositionError
from tienlen_rules.game_state import GameState
from tienlen_rules.plays import Play
from tienlen_rules.public_state import Cut
from tienlen_rules.values import rotten_plays, value_of

_INSTANT_WIN_POINTS = 2
_PLACE_POINTS = {1: (), 2: (1,), 3: (1,), 4: (2, 1)}
"""By the number of seats: what last pays first, then what second to last pays second."""


class PaymentKind(Enum):
    PLACE = "place"
    CUT = "cut"
    ROTTEN = "rotten"
    FROZEN = "frozen"
    INSTANT_WIN = "instant win"


@dataclass(frozen=True, slots=True)
class Payment:
    kind: PaymentKind
    payer: int
    payee: int
    points: int
    plays: tuple[Play, ...] = ()
    """For a cut or rotten cards, the plays whose values add up to `points`."""


@dataclass(frozen=True, slots=True)
class Score:
    points: tuple[int, ...]
    """What each seat gained or lost."""
    payments: tuple[Payment, ...]


def score(game: GameState) -> Score:
    """Score a finished hand. Raises ImpossiblePositionError if it is still being played.

    >>> from tienlen_rules import Rules, parse_hand
    >>> game = GameState.start([parse_hand("3s"), parse_hand("4s 2h")], Rules(rotten_cards=True))
    >>> result = score(game.play(0, parse_hand("3s")))
    >>> result.points, [(payment.kind.value, payment.points) for payment in result.payments]
    ((3, -3), [('place', 1), ('rotten', 2)])
    """
    if not game.public.is_over:
        raise ImpossiblePositionError("A hand has no score until it is over.")
    payments = tuple(_payments(game))
    points = [0] * game.public.seats
    for payment in payments:
        points[payment.payer] -= payment.points
        points[payment.payee] += payment.points
    return Score(tuple(points), payments)


def _payments(game: GameState) -> Iterator[Payment]:
    public, rules = game.public, game.public.rules
    winner = public.places[0]
    if public.instant_win:
        for seat in public.places[1:]:
            yield Payment(PaymentKind.INSTANT_WIN, seat, winner, _INSTANT_WIN_POINTS)
        return

    placed = [seat for seat in public.places if seat not in public.frozen]
    for place, points in enumerate(_PLACE_POINTS[len(placed)]):
        yield Payment(PaymentKind.PLACE, placed[-1 - place], placed[place], points)
    if rules.cuts_pay:
        yield from _cut_payments(public.cuts)
    if rules.rotten_cards and len(placed) > 1:
        yield from _rotten_payment(game.hands[placed[-1]], placed[-1], placed[-2])
    for seat in public.frozen:
        yield Payment(PaymentKind.FROZEN, seat, winner, 2 * _PLACE_POINTS[public.seats][0])
        if rules.rotten_cards:
            yield from _rotten_payment(game.hands[seat], seat, winner)


def _cut_payments(cuts: Sequence[Cut]) -> Iterator[Payment]:
    chains: list[list[Cut]] = []
    for cut in cuts:
        if chains and chains[-1][-1].bomb == cut.play:
            chains[-1].append(cut)
        else:
            chains.append([cut])
    for chain in chains:
        last = chain[-1]
        if not last.victim_was_out:
            yield _priced(PaymentKind.CUT, last.victim, last.cutter, [cut.play for cut in chain])


def _rotten_payment(hand: Hand, payer: int, payee: int) -> Iterator[Payment]:
    if plays := rotten_plays(hand):
        yield _priced(PaymentKind.ROTTEN, payer, payee, plays)


def _priced(kind: PaymentKind, payer: int, payee: int, plays: Sequence[Play]) -> Payment:
    return Payment(kind, payer, payee, sum(map(value_of, plays)), tuple(plays))
