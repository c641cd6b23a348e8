"""`hard` and `expert`. Importing this module loads the kernels."""

import math
import threading
import time
from random import Random

import numpy as np

from tienlen_ai.kernels import endgame, search
from tienlen_ai.kernels.jit import Floats, Ints
from tienlen_ai.kernels.policy import UTILITY_PER_LOGIT, is_sharp
from tienlen_ai.kernels.state import COUNT_CARDS
from tienlen_ai.positions import move_of
from tienlen_ai.seeds import derive_seed
from tienlen_ai.weights import Weights, load_shipped, shipped_weights
from tienlen_ai.workspace import Workspace
from tienlen_rules import Move, SeatView

_HOPELESS_LOGIT = -9.0
_MOST_PLAUSIBLE = 6
# Always playing the favourite would leave `hard` predictable, and too close to `expert`.
_HARD_TEMPERATURE = 2.5
_SOLVER_POSITIONS = 5000
_WORK_BETWEEN_CLOCK_CHECKS = 1000


class _Memory(threading.local):
    """What the kernels work in, one for each thread."""

    def __init__(self) -> None:
        self.space, self.contest = Workspace(), search.Contest.new()


class NetworkPlayer:
    """Safe to share between threads."""

    def __init__(self, weights: Weights | None = None) -> None:
        """`weights` play every table. Without them, each table gets the shipped ones for it."""
        if weights is None:
            load_shipped()  # Now, so that no move waits for the files.
        self._weights = weights
        self._memory = _Memory()

    def favourite(self, view: SeatView) -> Move:
        """The policy network's first choice."""
        moves, _ = self._weigh(view)
        return move_of(int(moves[0]))

    def choose(self, view: SeatView, seed: int) -> Move:
        """`hard`'s move: one that the policy finds plausible, the better ones more often."""
        moves, logits = self._weigh(view)
        odds = np.exp(logits / _HARD_TEMPERATURE) * (logits > _HOPELESS_LOGIT)
        return move_of(Random(seed).choices(moves.tolist(), odds.tolist())[0])

    def rank_moves(
        self, view: SeatView, seed: int, work: int, deadline: float = math.inf
    ) -> list[Move]:
        """`expert`'s moves, best first, after about `work` network evaluations at most.

        They depend only on the view, `seed` and `work`, unless `time.monotonic()` reaches
        `deadline` first.
        """
        moves, logits = self._weigh(view)
        order = list(range(len(moves)))
        if work and len(moves) > 1:
            self._memory.space.mind.dice.state = derive_seed(seed)
            best = self._forced_win(moves) or self._contest(moves, logits, work, deadline)
            order = best + [index for index in order if index not in best]
        return [move_of(int(moves[index])) for index in order]

    def _weigh(self, view: SeatView) -> tuple[Ints, Floats]:
        space = self._memory.space
        space.load(self._weights or shipped_weights(view.public.rules), view)
        return space.weigh_moves()

    def _forced_win(self, moves: Ints) -> list[int]:
        space = self._memory.space
        space.effort.positions = _SOLVER_POSITIONS
        # Where cards are counted, a sure win that lets rivals shed cards may not be the best one.
        most = 0 if space.game.options & COUNT_CARDS else endgame.MAX_DEPTH
        index = endgame.find_forced_win(
            space.frames, space.effort, space.game, space.undealt, moves, most
        )
        return [index] if index >= 0 else []

    def _contest(self, moves: Ints, logits: Floats, work: int, deadline: float) -> list[int]:
        """The indexes of the moves that were searched, best first.

        Those are the plausible moves, and every pass and bomb whatever the policy thinks of it.
        """
        space, contest = self._memory.space, self._memory.contest
        mind = space.mind
        plausible = min(int((logits > _HOPELESS_LOGIT).sum()), _MOST_PLAUSIBLE)
        entrants = [
            index for index, move in enumerate(moves) if index < plausible or is_sharp(move)
        ][: search.MAX_CANDIDATES]
        if (count := len(entrants)) == 1:
            return []
        contest.count, contest.worlds = count, 0
        contest.moves[:count] = moves[entrants]
        contest.margins[:count] = UTILITY_PER_LOGIT * np.maximum(logits[entrants], _HOPELESS_LOGIT)
        contest.running[:], contest.squares[:] = 1, 0
        mind.work = 0
        space.imagine()
        while mind.work < work and time.monotonic() < deadline:
            until = min(work, mind.work + _WORK_BETWEEN_CLOCK_CHECKS)
            if not search.run_contest(*space.weights, mind, space.world, contest, until):
                break
        return [entrants[at] for at in np.argsort(-contest.margins[:count], kind="stable")]
