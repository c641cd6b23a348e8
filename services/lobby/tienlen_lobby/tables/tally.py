"""Counting what has been committed at tables."""

from tienlen.v1.game_pb2 import Mover
from tienlen.v1.table_pb2 import TableKind
from tienlen_lobby import metrics
from tienlen_lobby.tables.draft import Draft

# Made up front, so that each series starts at zero and its first increase shows in a rate.
_MOVES = {
    number: metrics.MOVES.labels(name.removeprefix("MOVER_").lower())
    for name, number in Mover.items()
    if number
}
_HANDS = {
    number: metrics.HANDS.labels(name.removeprefix("TABLE_KIND_").lower())
    for name, number in TableKind.items()
    if number
}


def tally(draft: Draft) -> None:
    if draft.timed_out:
        metrics.TIMEOUTS.inc()
    if draft.fell_back:
        metrics.AI_FALLBACKS.inc()
    for event, happening in zip(draft.events, draft.happenings, strict=True):
        match happening:
            case "move_made":
                _MOVES[event.shown.move_made.made_by].inc()
            case "hand_ended":
                _HANDS[draft.table.kind].inc()
            case "deadline_extended":
                metrics.DEADLINE_EXTENSIONS.inc()
