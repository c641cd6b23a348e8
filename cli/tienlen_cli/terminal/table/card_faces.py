"""Cards as coloured text: drawn large, or inline in a sentence."""

from collections.abc import Iterable, Sequence

from textual.content import Content

RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")
_SUITS = "♠♣♦♥"
_FIRST_RED_SUIT = 2
_WIDTHS = (5, 4, 3, 2)

FACE_HEIGHT = 3
WHITE, YELLOW, GREY = "#ffffff", "#ffe9a0", "#9aa8a0"


def rank_of(card: int) -> str:
    return RANKS[(card - 1) // 4]


def _suit_of(card: int) -> str:
    return _SUITS[(card - 1) % 4]


def _is_red(card: int) -> bool:
    return (card - 1) % 4 >= _FIRST_RED_SUIT


def inline(cards: Iterable[int]) -> Content:
    return Content(" ").join(
        Content.styled(rank_of(card) + _suit_of(card), "bold $error" if _is_red(card) else "bold")
        for card in cards
    )


def face_width(count: int, room: int) -> int:
    """The widest card at which `count` fit, with a column between them."""
    return next((width for width in _WIDTHS if count * (width + 1) - 1 <= room), _WIDTHS[-1])


def face(card: int, width: int, paper: str = WHITE) -> list[Content]:
    """One card's lines, top to bottom."""
    rank = rank_of(card)
    lines = (
        rank.ljust(width),
        f"{_suit_of(card):^{width}}",
        f"{rank if width > 3 else '':>{width}}",
    )
    style = f"bold {'#c00020' if _is_red(card) else '#101010'} on {paper}"
    return [Content.styled(line, style) for line in lines]


def side_by_side(columns: Sequence[Sequence[Content]]) -> Content:
    return Content("\n").join(Content(" ").join(row) for row in zip(*columns, strict=True))
