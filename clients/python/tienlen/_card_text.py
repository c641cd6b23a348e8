"""Cards and moves as text, read off the names of the `Card` enum."""

import re
import unicodedata
from collections.abc import Iterable

from tienlen._errors import InvalidRequestError
from tienlen.v1.card_pb2 import Card
from tienlen.v1.game_pb2 import Move, Pass, Play

_PASS = "pass"
_TEXT = {number: name.removeprefix("CARD_") for name, number in Card.items() if number}
_CARDS = {text: number for number, text in _TEXT.items()}
# Emoji selectors follow a suit symbol; zero-width marks come with pasted text.
_UNSEEN = re.compile("[\ufe0e\ufe0f\ufeff\u200b]")
_SUIT_LETTERS = str.maketrans("♠♤♣♧♦♢♥♡", "SSCCDDHH")


def parse_cards(text: str) -> list[Card.ValueType]:
    """Read cards as people type them, such as "3s, T♥ 2D". An unknown card is refused by name."""
    words = re.findall(r"[^\s,;]+", _UNSEEN.sub("", unicodedata.normalize("NFKC", text)))
    return [_parse_card(word) for word in words]


def _parse_card(word: str) -> Card.ValueType:
    try:
        return _CARDS[word.upper().translate(_SUIT_LETTERS).replace("T", "10")]
    except KeyError:
        message = f"{word[:20]!r} is not a card. Write cards like 3S, 10H or 2D."
        raise InvalidRequestError("INVALID_REQUEST", message) from None


def format_cards(cards: Iterable[Card.ValueType]) -> str:
    """Print cards, ascending, such as "3S 10H 2D"."""
    try:
        return " ".join(_TEXT[card] for card in sorted(cards))
    except KeyError as unknown:
        message = f"Cards are numbered 1 to 52, not {unknown}."
        raise InvalidRequestError("INVALID_REQUEST", message) from None


def parse_move(text: str) -> Move:
    """Read "pass", or the cards of a play. Empty text is refused: it is never a pass."""
    if text.strip().casefold() == _PASS:
        return Move(pass_turn=Pass())
    cards = parse_cards(text)
    if not cards:
        raise InvalidRequestError("INVALID_REQUEST", 'Name the cards to play, or write "pass".')
    return Move(play=Play(cards=cards))


def format_move(move: Move) -> str:
    """Print a move as `parse_move` reads it."""
    return _PASS if move.HasField("pass_turn") else format_cards(move.play.cards)
