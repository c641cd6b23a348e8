"""Reading and writing positions, without replaying one that this process has just worked out."""

from collections import OrderedDict

from tienlen.v1 import game_pb2
from tienlen_rules import GameState
from tienlen_wire import game_from_proto

_MOST_KEPT = 4096
# Room for the longest hand. Only unknown fields make a position longer.
_LONGEST_KEPT_BYTES = 4096


class Positions:
    """The position that a move gave usually comes back with the next move, byte for byte.

    Replaying its history to check it is most of a move's cost, so the result is kept until then.
    No answer depends on this: any other bytes, or these at another engine, are checked in full.
    """

    def __init__(self) -> None:
        self._given: OrderedDict[bytes, GameState] = OrderedDict()

    def read(self, message: game_pb2.GameState) -> GameState:
        """Raises WireError unless legal play leads to the position."""
        return self._given.pop(message.SerializeToString(), None) or game_from_proto(message)

    def keep(self, message: game_pb2.GameState, game: GameState) -> None:
        """Note that `message` was written from `game`."""
        key = message.SerializeToString()
        if not game.public.is_over and len(key) <= _LONGEST_KEPT_BYTES:
            self._given[key] = game
            if len(self._given) > _MOST_KEPT:
                self._given.popitem(last=False)
