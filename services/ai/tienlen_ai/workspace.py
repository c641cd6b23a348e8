"""One seat's position, loaded into the memory that the kernels work in."""

import numpy as np

from tienlen_ai.kernels import endgame, worlds
from tienlen_ai.kernels.jit import Floats, Ints
from tienlen_ai.kernels.policy import Mind, list_choices, weigh
from tienlen_ai.kernels.state import Game
from tienlen_ai.positions import load_view, undealt_cards
from tienlen_ai.weights import Weights
from tienlen_rules import SeatView


class Workspace:
    """For one thread at a time. Loading another position replaces the last."""

    weights: Weights
    undealt: int

    def __init__(self) -> None:
        self.mind, self.game, self.world = Mind.new(), Game.new(), worlds.World.new()
        self.frames, self.effort = endgame.Frame.array(endgame.MAX_DEPTH), endgame.Effort.new()

    def load(self, weights: Weights, view: SeatView) -> None:
        self.weights, self.undealt = weights, undealt_cards(view)
        load_view(self.game, view)

    def weigh_moves(self) -> tuple[Ints, Floats]:
        """The moves in the policy's order, and their logits less the favourite's."""
        mind = self.mind
        list_choices(mind.moves, self.game)
        weigh(self.weights.policy, mind, self.game)
        order = np.argsort(-mind.logits[: mind.moves.count], kind="stable")
        return mind.moves.cards[order], mind.logits[order] - mind.logits[order[0]]

    def imagine(self) -> None:
        """Start a new chain of guesses at the hidden cards."""
        worlds.imagine(self.weights.belief, self.mind, self.world, self.game, self.undealt)
