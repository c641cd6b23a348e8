"""A change to a table that has not been committed yet."""

import random

from tienlen.v1.table_pb2 import TableEvent
from tienlen_lobby.stored_pb2 import StoredEvent

_chance = random.Random()


class Draft:
    """A private copy of a table's state. Edit it, and `emit` an event after each step.

    An edit that no event follows is never stored.
    """

    def __init__(self, before: StoredEvent, now: int) -> None:
        self.before = before
        self.now = now
        self.events: list[StoredEvent] = []
        self.happenings: list[str | None] = []
        """The kind of each event, such as `move_made`."""
        self.timed_out = False
        """Whether this change is a person's turn running out."""
        self.fell_back = False
        """Whether it is a default move, played because the AI gave none."""
        self.state = StoredEvent()
        self.state.CopyFrom(before)
        self.state.shown.ClearField("happening")
        self.table = self.state.shown.table
        self.hidden = self.state.hidden
        self.books = self.state.books

    def emit(self, happening: TableEvent) -> None:
        """Add an event that says `happening`, and carries the state as it is now."""
        shown = self.state.shown
        shown.number += 1
        # The random part tells this event from another of the same number after a restore.
        shown.cursor = f"{shown.number}.{_chance.getrandbits(32):08x}"
        event = StoredEvent()
        event.CopyFrom(self.state)
        event.shown.MergeFrom(happening)
        self.events.append(event)
        self.happenings.append(happening.WhichOneof("happening"))


def cursor_number(cursor: str) -> int | None:
    """The number of the event that a cursor names, if it is well formed."""
    digits = cursor.partition(".")[0]
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
