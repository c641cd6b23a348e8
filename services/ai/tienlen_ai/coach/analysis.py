"""What the kernels can tell of one seat's position, with no move pruned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tienlen_ai.coach.verdict import Prospects
from tienlen_ai.kernels import endgame, search
from tienlen_ai.kernels.bombs import expected_cutters
from tienlen_ai.kernels.features import describe_table
from tienlen_ai.kernels.jit import Floats
from tienlen_ai.kernels.moves import plan_hand
from tienlen_ai.kernels.scoring import point_worth, win_worth
from tienlen_ai.positions import move_mask, move_of
from tienlen_ai.seeds import derive_seed
from tienlen_ai.weights import shipped_weights
from tienlen_ai.workspace import Workspace
from tienlen_rules import Move, Play, SeatView

_SOLVER_POSITIONS = 20_000


class Outcomes(NamedTuple):
    """For each move, its means over a batch of imagined deals."""

    utility: Floats
    win_chance: Floats


class Analysis:
    """Has its own working memory, so any one thread at a time may use it."""

    def __init__(self, view: SeatView, seed: int) -> None:
        self.view = view
        self._space = space = Workspace()
        space.load(shipped_weights(view.public.rules), view)
        self._mind, self._game = space.mind, space.game
        self._mind.dice.state = derive_seed(seed)
        self.decisions = search.playout_depth(self._game)
        """How many choices a playout follows before the critic judges it."""

    @property
    def work(self) -> int:
        """Network evaluations so far."""
        return int(self._mind.work)

    def choices(self) -> list[Move]:
        """Every move that the policy weighs, its favourite first."""
        moves, _ = self._space.weigh_moves()
        return [move_of(int(mask)) for mask in moves]

    def try_moves(self, moves: Sequence[Move], deals: int) -> Outcomes:
        """Play all the moves on in the same deals.

        Each call starts a new chain of guesses, so that one batch is independent of another.
        """
        space = self._space
        space.imagine()
        masks = np.array([move_mask(move) for move in moves], np.int64)
        outcomes = Outcomes(*np.zeros((2, len(moves)), np.float32))
        search.try_moves(
            *space.weights, space.mind, space.world, masks, deals, self.decisions, *outcomes
        )
        return outcomes

    def prospects(self, utility: float, win_chance: float) -> Prospects:
        game = self._game
        for_points = utility - win_worth(game) * (win_chance - 1 / int(game.seats))
        return Prospects(min(max(win_chance, 0.0), 1.0), for_points / point_worth(game))

    def is_sure_win(self, move: Move) -> bool | None:
        """Whether `move` wins however the cards lie, or None if that is too hard to tell."""
        space, mask = self._space, move_mask(move)
        space.effort.positions = _SOLVER_POSITIONS
        result = endgame.solve(
            space.frames, space.effort, space.game, space.undealt, mask, endgame.MAX_DEPTH
        )
        return None if result == endgame.UNKNOWN else result == endgame.WON

    def plan_after(self, move: Move) -> list[Play]:
        """The best split into plays of the cards that `move` leaves."""
        planner, game = self._mind.planner, self._game
        plan_hand(planner, game, game.hands[game.turn] ^ move_mask(move))
        plays = (move_of(int(mask)) for mask in planner.plays[: planner.count])
        return [play for play in plays if isinstance(play, Play)]

    def expected_cutters(self, play: Play) -> float:
        mind = self._mind
        describe_table(mind.signals, mind.outlook, mind.planner, self._game)
        return expected_cutters(mind.outlook, self._game, play.mask)
