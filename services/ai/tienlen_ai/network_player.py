"""`hard` and `expert`. Importing this module loads the kernels."""

import math
import threading

from tienlen_ai.kernels.game import Game
from tienlen_ai.kernels.policy import Mind, list_choices, weigh
from tienlen_ai.positions import load_view, move_of
from tienlen_ai.weights import Weights
from tienlen_rules import Move, SeatView


class _Memory(threading.local):
    def __init__(self) -> None:
        self.mind, self.game = Mind.new(), Game.new()


class NetworkPlayer:
    """Safe to share between threads."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or Weights.load()
        self._memory = _Memory()

    def choose(self, view: SeatView, seed: int) -> Move:
        return self.rank_moves(view, seed, 0)[0]

    def rank_moves(
        self, view: SeatView, seed: int, work: int, deadline: float = math.inf
    ) -> list[Move]:
        mind, game = self._memory.mind, self._memory.game
        load_view(game, view)
        list_choices(mind.moves, game)
        weigh(self._weights.policy, mind, game)
        order = (-mind.logits[: mind.moves.count]).argsort(kind="stable")
        return [move_of(int(mask)) for mask in mind.moves.cards[order]]
