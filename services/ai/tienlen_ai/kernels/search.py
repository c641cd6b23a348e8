"""Checking the policy's favourite move against its rivals, in imagined worlds.

Every candidate is played on in the same worlds, so that most of the luck cancels out of its margin
over the favourite. The policy's own opinion counts as so many worlds' worth of evidence, and a
candidate is dropped once it is unlikely to catch up.
"""

import math
from typing import Annotated

from tienlen_ai.kernels.jit import Floats, Ints, Record, kernel
from tienlen_ai.kernels.machine import count_bits
from tienlen_ai.kernels.playouts import play_on
from tienlen_ai.kernels.policy import Mind
from tienlen_ai.kernels.state import Game
from tienlen_ai.kernels.worlds import World, reimagine

MAX_CANDIDATES = 16

_PRIOR_WORLDS = 16
_STANDARD_ERRORS = 1.5
_FEWEST_WORLDS = 6
_SWAPS_BEFORE_FIRST_WORLD = 60
_SWAPS_BETWEEN_WORLDS = 16
# Below 1, because people do not play quite like the network that the beliefs were learnt from.
_TRUST_IN_BELIEFS = 0.75
# Keeps a few worlds that happen to agree from passing for certainty.
_PRIOR_SQUARES = 0.1


class Contest(Record):
    """The candidates, with the policy's favourite first."""

    count: int
    worlds: int
    moves: Annotated[Ints, MAX_CANDIDATES]
    running: Annotated[Ints, MAX_CANDIDATES]
    margins: Annotated[Floats, MAX_CANDIDATES]
    """The utility that each is thought to gain over the favourite. The caller sets the priors."""
    squares: Annotated[Floats, MAX_CANDIDATES]


@kernel
def playout_depth(game: Game) -> int:
    """About two turns each. Deeper playouts add more noise than knowledge."""
    return 2 * count_bits(game.live) + 1


@kernel
def _next_world(belief: Floats, mind: Mind, world: World, tried: int) -> None:
    swaps = _SWAPS_BETWEEN_WORLDS if tried else _SWAPS_BEFORE_FIRST_WORLD
    reimagine(belief, mind, world, swaps, _TRUST_IN_BELIEFS)


@kernel
def _drop_stragglers(contest: Contest) -> bool:
    """Returns whether more than one candidate is still running."""
    best = 0.0
    for index in range(contest.count):
        best = max(best, contest.margins[index])
    left = 0
    for index in range(1, contest.count):
        spread = math.sqrt((contest.squares[index] + _PRIOR_SQUARES) / (contest.worlds + 2))
        error = _STANDARD_ERRORS * spread / math.sqrt(contest.worlds + _PRIOR_WORLDS)
        margin = contest.margins[index]
        if margin + error < best:
            contest.running[index] = 0
        elif margin - error > 0:
            contest.running[0] = 0
        left += contest.running[index]
    return bool(left + contest.running[0] > 1)


@kernel
def run_contest(
    policy: Floats,
    critic: Floats,
    belief: Floats,
    mind: Mind,
    world: World,
    contest: Contest,
    until: int,
) -> bool:
    """Try more worlds until `mind.work` reaches `until`. Returns whether the contest is open."""
    decisions = playout_depth(world.game)
    while mind.work < until:
        _next_world(belief, mind, world, contest.worlds)
        contest.worlds += 1
        weight = 1 / (contest.worlds + _PRIOR_WORLDS)
        usual = play_on(policy, critic, mind, world, contest.moves[0], decisions)
        for index in range(1, contest.count):
            if contest.running[index]:
                move = contest.moves[index]
                margin = play_on(policy, critic, mind, world, move, decisions) - usual
                contest.margins[index] += weight * (margin - contest.margins[index])
                contest.squares[index] += margin * margin
        if contest.worlds >= _FEWEST_WORLDS and not _drop_stragglers(contest):
            return False
    return True


@kernel
def try_moves(
    policy: Floats,
    critic: Floats,
    belief: Floats,
    mind: Mind,
    world: World,
    moves: Ints,
    worlds: int,
    decisions: int,
    utilities: Floats,
    win_chances: Floats,
) -> None:
    """Add each move's means over the same `worlds`, with no prior and no move dropped."""
    for tried in range(worlds):
        _next_world(belief, mind, world, tried)
        for index in range(len(moves)):
            utility = play_on(policy, critic, mind, world, moves[index], decisions)
            utilities[index] += utility / worlds
            win_chances[index] += world.win_chance / worlds
