"""The player's own cards, and which of them are picked."""

from collections.abc import Iterable, Sequence

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tienlen_cli.terminal.table import card_faces
from tienlen_cli.terminal.table.card_faces import face, face_width, rank_of, side_by_side


class Hand(Widget):
    """A picked card stands a line higher. One that no legal play uses is grey."""

    class Picked(Message):
        """The picked cards changed."""

    def __init__(self) -> None:
        super().__init__(id="hand")
        self.cards: list[int] = []
        self.picked: set[int] = set()
        self.playable: set[int] | None = None
        self._cursor = 0

    def hold(self, cards: Sequence[int]) -> None:
        """Show these cards. What was picked while waiting for the turn stays picked."""
        if not set(cards) <= set(self.cards):
            self.picked, self._cursor = set(), 0
        self.cards = list(cards)
        self.picked &= set(cards)
        self._cursor = max(0, min(self._cursor, len(cards) - 1))
        self.refresh()

    def mark_playable(self, cards: set[int] | None) -> None:
        self.playable = cards
        self.refresh()

    def pick(self, cards: Iterable[int]) -> None:
        self.picked = set(cards) & set(self.cards)
        self.refresh()
        self.post_message(self.Picked())

    def move_cursor(self, step: int) -> None:
        if self.cards:
            self._cursor = (self._cursor + step) % len(self.cards)
            self.refresh()

    def toggle(self) -> None:
        self.pick(self.picked ^ set(self.cards[self._cursor : self._cursor + 1]))

    def pick_rank(self, rank: str) -> None:
        """Pick one more card of a rank, playable ones first, or put them back if none is left."""
        alike = [card for card in self.cards if rank_of(card) == rank]
        left = [card for card in alike if card not in self.picked]
        if not left:
            self.pick(self.picked - set(alike))
            return
        card = next((card for card in left if card in (self.playable or ())), left[0])
        self._cursor = self.cards.index(card)
        self.pick(self.picked | {card})

    def column_of(self, index: int) -> int:
        """Where a card begins. The row is centred."""
        pitch = self._card_width + 1
        return max(0, (self.size.width - len(self.cards) * pitch + 1) // 2) + index * pitch

    @property
    def _card_width(self) -> int:
        return face_width(len(self.cards), self.size.width)

    def on_click(self, event: events.Click) -> None:
        index = (event.x - self.column_of(0)) // (self._card_width + 1)
        if 0 <= index < len(self.cards):
            self._cursor = index
            self.toggle()

    def render(self) -> Content:
        width = self._card_width
        gap = Content(" " * width)
        pointer = Content.styled(f"{'▲':^{width}}", "bold $accent")
        columns = []
        for index, card in enumerate(self.cards):
            usable = self.playable is None or card in self.playable
            if card in self.picked:
                column = [*face(card, width, card_faces.YELLOW), gap]
            else:
                column = [gap, *face(card, width, card_faces.WHITE if usable else card_faces.GREY)]
            cursor = pointer if index == self._cursor else gap
            columns.append([*column, cursor])
        margin = [Content(" " * self.column_of(0))] * (card_faces.FACE_HEIGHT + 2)
        rows = side_by_side(columns).split("\n") if columns else []
        return Content("\n").join(left + row for left, row in zip(margin, rows, strict=False))
