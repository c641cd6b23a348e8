"""Who may have a finished hand."""

from tienlen.v1.table_pb2 import FinishedHand
from tienlen_lobby.store import hands
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.tables.state import PUBLIC_KINDS
from tienlen_runtime.errors import ApiError


async def finished_hand(
    db: Connection, viewer_id: str, table_id: str, hand_number: int
) -> FinishedHand:
    """A hand is stored only as it ends, so one in play cannot be found."""
    hand = await hands.get(db, table_id, hand_number)
    if hand is None or not (
        hand.table_kind in PUBLIC_KINDS
        or any(each.player.id == viewer_id for each in hand.participants)
    ):
        raise ApiError("HAND_NOT_FOUND", "There is no such finished hand.")
    return hand
