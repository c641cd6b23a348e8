"""How a table goes from hand to hand. These steps edit a draft, and do no I/O."""

import hashlib
import secrets

from tienlen.v1 import game_pb2, table_pb2
from tienlen.v1.game_pb2 import GameState, HandRecord
from tienlen.v1.table_pb2 import CloseReason, FinishedHand, Participant, Seat, TableEvent
from tienlen_lobby.clock import set_timestamp, timestamp
from tienlen_lobby.tables import state
from tienlen_lobby.tables.draft import Draft

EXPORT_FORMAT_VERSION = 1
_SECRET_BYTES = 32


def allowance(draft: Draft) -> int:
    """The time that the table is giving now, for a turn or to get ready. Zero for no limit."""
    if not state.is_playing(draft.table):
        return draft.books.ready_time
    number = state.seat_to_move(draft.state)
    if number is None or state.played_by_computer(draft.table.seats[number]):
        return 0
    return draft.table.turn_time.ToMilliseconds()


def restart_clock(draft: Draft) -> None:
    draft.books.waiting_since = draft.now
    if time := allowance(draft):
        set_timestamp(draft.table.deadline, draft.now + time)
    else:
        draft.table.ClearField("deadline")


def extend_deadline(draft: Draft, deadline: int) -> None:
    set_timestamp(draft.table.deadline, deadline)
    draft.emit(TableEvent(deadline_extended=table_pb2.DeadlineExtended()))


def await_next_hand(draft: Draft) -> None:
    """Commit to the next shuffle, before anyone can add entropy to it."""
    table, shuffle = draft.table, draft.hidden.shuffle
    table.phase = table_pb2.TABLE_PHASE_WAITING
    table.hand_number += 1
    shuffle.secret = secrets.token_bytes(_SECRET_BYTES)
    shuffle.entropy[:] = [b""] * len(table.seats)
    table.commitment = hashlib.sha256(shuffle.secret).digest()
    for seat in table.seats:
        seat.ready = seat.HasField("computer")
        seat.timeouts = 0
    del draft.hidden.dealt[:]
    del draft.books.takeovers[:]
    restart_clock(draft)


def start_hand(draft: Draft, game: GameState) -> None:
    draft.table.phase = table_pb2.TABLE_PHASE_PLAYING
    draft.table.ClearField("last_hand")
    draft.hidden.dealt.extend(game.hands)
    _take_position(draft, game)
    draft.emit(TableEvent(hand_dealt=table_pb2.HandDealt()))
    _end_hand_if_over(draft)


def record_move(draft: Draft, game: GameState) -> int:
    """Take the position after a move, and give the number of the move's event."""
    _take_position(draft, game)
    draft.emit(TableEvent(move_made=game.state.moves[-1]))
    number = draft.state.shown.number
    _end_hand_if_over(draft)
    return number


def record_forfeit(draft: Draft, game: GameState) -> None:
    _take_position(draft, game)
    _end_hand_if_over(draft)


def announce_seat(draft: Draft, number: int) -> None:
    draft.books.active_at = draft.now
    draft.emit(TableEvent(seat_changed=table_pb2.SeatChanged(seat=number)))


def put_in_seat(draft: Draft, number: int, seat: Seat) -> None:
    """Give a seat to someone else, or open it, between hands."""
    table = draft.table
    table.seats[number].CopyFrom(seat)
    draft.hidden.shuffle.entropy[number] = b""
    # The last hand's cards were dealt to whoever sat here before, and so was the lead.
    draft.hidden.ClearField("game")
    if draft.books.leader == number:
        draft.books.ClearField("leader")
    people = [each for each in table.seats if state.holds_seat(each)]
    if people and not any(each.host for each in people):
        people[0].host = True
    announce_seat(draft, number)


def release_seats(draft: Draft) -> None:
    """Between hands, act on those who have left."""
    table = draft.table
    left = [n for n, seat in enumerate(table.seats) if seat.absence == game_pb2.ABSENCE_LEFT]
    if left and (table.kind != table_pb2.TABLE_KIND_PRIVATE or not state.roster(table)):
        close(draft, table_pb2.CLOSE_REASON_PLAYER_LEFT)
        return
    for number in left:
        put_in_seat(draft, number, Seat())


def close(draft: Draft, reason: CloseReason.ValueType) -> None:
    """A hand still in play is void: it is not recorded, and its cards stay hidden."""
    draft.table.phase = table_pb2.TABLE_PHASE_CLOSED
    draft.table.close_reason = reason
    draft.table.ClearField("deadline")
    draft.emit(TableEvent(table_closed=table_pb2.TableClosed()))


def _take_position(draft: Draft, game: GameState) -> None:
    draft.hidden.game.CopyFrom(game)
    draft.table.turn += 1
    draft.books.active_at = draft.now
    restart_clock(draft)


def _end_hand_if_over(draft: Draft) -> None:
    public = draft.hidden.game.state
    if not public.HasField("result"):
        return
    draft.table.last_hand.CopyFrom(_finished_hand(draft))
    for seat, points in zip(draft.table.seats, public.result.points, strict=True):
        seat.score += points
    draft.books.leader = public.result.places[0]
    await_next_hand(draft)
    draft.emit(TableEvent(hand_ended=table_pb2.HandEnded()))
    release_seats(draft)


def _finished_hand(draft: Draft) -> FinishedHand:
    table, public = draft.table, draft.hidden.game.state
    record = HandRecord(
        rules=table.rules,
        commitment=table.commitment,
        shuffle=draft.hidden.shuffle,
        hands=draft.hidden.dealt,
        leader=draft.books.leader if draft.books.HasField("leader") else None,
        moves=public.moves,
        result=public.result,
        takeovers=draft.books.takeovers,
    )
    return FinishedHand(
        format_version=EXPORT_FORMAT_VERSION,
        table_id=table.id,
        hand_number=table.hand_number,
        table_kind=table.kind,
        end_time=timestamp(draft.now),
        participants=[
            Participant(player=seat.player)
            if seat.HasField("player")
            else Participant(computer=seat.computer)
            for seat in table.seats
        ],
        rated=table.rated and not public.result.HasField("instant_win"),
        record=record,
    )
