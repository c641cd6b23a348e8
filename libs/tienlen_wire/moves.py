"""Cards, hands and moves."""

from collections.abc import Iterable, Sequence
from typing import cast

from tienlen.v1 import card_pb2, game_pb2
from tienlen_rules import DECK, PASS, Attempt, Card, Pass
from tienlen_wire.errors import WireError

_CARDS: dict[int, Card] = {card: card for card in DECK}
_MOST_SEATS = 4


def cards_from_proto(numbers: Sequence[int]) -> tuple[Card, ...]:
    """The cards in the order given, with any repeats."""
    if len(numbers) > len(DECK):
        raise WireError(f"A list of {len(numbers)} cards is longer than the deck.")
    try:
        # Slicing copies a repeated field in one call, which is quicker than iterating over it.
        return tuple(map(_CARDS.__getitem__, numbers[:]))
    except KeyError as error:
        raise WireError(f"{error.args[0]} is not a card: cards are numbered 1 to 52.") from None


def cards_to_proto(cards: Iterable[Card]) -> list[card_pb2.Card.ValueType]:
    return cast("list[card_pb2.Card.ValueType]", list(cards))


def hands_from_proto(hands: Sequence[game_pb2.Hand]) -> tuple[tuple[Card, ...], ...]:
    """Each seat's cards. Whether they can be dealt together is for the rules to say."""
    if len(hands) > _MOST_SEATS:
        raise WireError(f"There are {len(hands)} hands, and a table has at most {_MOST_SEATS}.")
    return tuple([cards_from_proto(hand.cards) for hand in hands[:]])


def move_from_proto(message: game_pb2.Move) -> tuple[Card, ...] | Pass:
    """What a seat asks to do. Whether the cards make a legal play is for the rules to say."""
    if message.HasField("pass_turn"):
        return PASS
    if not message.HasField("play"):
        raise WireError("A move must be a play or a pass.")
    return cards_from_proto(message.play.cards)


def move_to_proto(move: Attempt) -> game_pb2.Move:
    if move is PASS:
        return game_pb2.Move(pass_turn=game_pb2.Pass())
    return game_pb2.Move(play=game_pb2.Play(cards=cards_to_proto(move)))
