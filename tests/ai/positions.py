"""Positions for the tests: set ones from card text, and seeded random ones."""

import itertools
from collections.abc import Iterator
from random import Random

from tienlen_rules import (
    PASS,
    CutTable,
    GameState,
    Rules,
    SeatView,
    deal,
    parse_cards,
    parse_hand,
)
from tienlen_rules.options import CLASSIC


def position(*hands: str, moves: str = "", rules: Rules = CLASSIC) -> GameState:
    """Seat 0 leads a later hand, and `moves`, separated by slashes, are made."""
    game = GameState.start(map(parse_hand, hands), rules, leader=0)
    for text in filter(None, map(str.strip, moves.split("/"))):
        game = game.play(to_move(game).seat, PASS if text == "pass" else parse_cards(text))
    return game


def to_move(game: GameState) -> SeatView:
    assert game.public.turn is not None
    return game.view(game.public.turn)


def every_table() -> Iterator[tuple[int, Rules]]:
    """Each number of seats with each combination of options that it allows."""
    for seats, table, *flags in itertools.product((2, 3, 4), CutTable, *[(False, True)] * 4):
        names = ("instant_wins", "cuts_pay", "rotten_cards", "frozen_seats")
        rules = Rules(cut_table=table, **dict(zip(names, flags, strict=True)))
        if seats > 2 or not rules.instant_wins:
            yield seats, rules


def dealt(rng: Random, seats: int, rules: Rules = CLASSIC) -> GameState:
    leader = rng.choice([None, rng.randrange(seats)])
    return GameState.start(deal(rng.randbytes(32), [b""] * seats), rules, leader)


def random_hand(rng: Random, game: GameState) -> Iterator[GameState]:
    """Each position in which a seat is to move, as `game` is played at random."""
    while not game.public.is_over:
        yield game
        game = game.play(to_move(game).seat, rng.choice(game.legal_moves()))
