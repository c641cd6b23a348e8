"""What becomes of a hand when a person stops playing it, and when they come back."""

from tienlen.v1 import game_pb2
from tienlen.v1.game_pb2 import Absence, Takeover
from tienlen_lobby.tables import flow, state
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.upstream import Engine

HEAD_TO_HEAD = 2


def has_stake(draft: Draft, seat: int) -> bool:
    """Whether a hand is in play in which the seat's place is still to be decided."""
    if not state.is_playing(draft.table):
        return False
    position = draft.hidden.game.state.seats[seat]
    return not position.place and not position.frozen


async def withdraw(draft: Draft, seat: int, reason: Absence.ValueType, engine: Engine) -> None:
    """Take a person out of a hand in which they have a stake."""
    draft.table.seats[seat].absence = reason
    if len(draft.table.seats) == HEAD_TO_HEAD:
        flow.record_forfeit(draft, await engine.forfeit(draft.hidden.game, seat))
        return
    if takeover := _ongoing_takeover(draft, seat):
        takeover.reason = reason
    else:
        moves = len(draft.hidden.game.state.moves)
        draft.books.takeovers.add(seat=seat, reason=reason, from_move=moves)
    _announce(draft, seat)


def take_back(draft: Draft, seat: int) -> None:
    draft.table.seats[seat].absence = game_pb2.ABSENCE_UNSPECIFIED
    draft.table.seats[seat].timeouts = 0
    if takeover := _ongoing_takeover(draft, seat):
        takeover.until_move = len(draft.hidden.game.state.moves)
    _announce(draft, seat)


def _ongoing_takeover(draft: Draft, seat: int) -> Takeover | None:
    takeovers = draft.books.takeovers
    return next((t for t in takeovers if t.seat == seat and not t.HasField("until_move")), None)


def _announce(draft: Draft, seat: int) -> None:
    if state.seat_to_move(draft.state) == seat:
        flow.restart_clock(draft)
    flow.announce_seat(draft, seat)
