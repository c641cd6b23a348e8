"""Checks a finished hand here, against what this client saw before and during it."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from tienlen.v1.table_pb2 import TABLE_PHASE_CLOSED, TABLE_PHASE_PLAYING, FinishedHand, Table
from tienlen_wire import WireError, verify_record

_ENTROPY_BYTES = 32


class Verdict(NamedTuple):
    passed: bool
    sentence: str


@dataclass
class _Seen:
    commitment: bytes
    seat: int
    cards: set[int] = field(default_factory=set)
    entropy: bytes | None = None


class DealCheck:
    """A record can agree with itself and still not be the hand that was promised and played."""

    def __init__(self) -> None:
        self._seen: dict[int, _Seen] = {}

    def witness(self, table: Table) -> None:
        if table.phase == TABLE_PHASE_CLOSED or not table.HasField("my_seat"):
            return
        seen = self._seen.setdefault(table.hand_number, _Seen(table.commitment, table.my_seat))
        if table.phase == TABLE_PHASE_PLAYING:
            seen.cards.update(table.view.cards)

    def entropy_for(self, hand_number: int) -> bytes:
        """What to add to a witnessed hand's shuffle. The server keeps only a seat's first gift."""
        seen = self._seen[hand_number]
        seen.entropy = seen.entropy or secrets.token_bytes(_ENTROPY_BYTES)
        return seen.entropy

    def verdict(self, hand: FinishedHand) -> Verdict:
        record = hand.record
        try:
            verify_record(record)
        except WireError as error:
            return Verdict(False, str(error))
        if (seen := self._seen.get(hand.hand_number)) is None:
            return Verdict(True, "The record checks out")
        if seen.commitment != record.commitment:
            return Verdict(False, "The commitment is not the one shown before the hand.")
        if seen.entropy not in (None, record.shuffle.entropy[seen.seat]):
            return Verdict(False, "The shuffle left out your entropy.")
        if not seen.cards <= set(record.hands[seen.seat].cards):
            return Verdict(False, "The record does not have the cards that you were dealt.")
        return Verdict(True, "This deal was verified")
