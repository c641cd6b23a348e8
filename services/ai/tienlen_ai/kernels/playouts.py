"""Playing on in an imagined world, to see what a move is worth there.

Nearly all of a search's time goes on the policy's choices here, so two kinds are spared. Leads that
spoil a hand's plan are not weighed. And the searching seat cannot tell one world from another, so
its choice after a given line of play is made once and remembered.
"""

from tienlen_ai.kernels.critic import appraise, expectation, win_chance
from tienlen_ai.kernels.game import advance
from tienlen_ai.kernels.jit import Floats, kernel
from tienlen_ai.kernels.machine import copy_record
from tienlen_ai.kernels.moves import plan_hand
from tienlen_ai.kernels.policy import Mind, list_choices, weigh
from tienlen_ai.kernels.scoring import utility
from tienlen_ai.kernels.state import OVER, Game
from tienlen_ai.kernels.worlds import LINES, World

# The critic's opinions at this many last turns are averaged, which cancels some of their noise.
_JUDGEMENTS = 4
_FEW_LEADS = 8
# On the planner's scale, half of a play that needs a lead of its own.
_MOST_WASTE = 50


@kernel
def drop_wasteful_leads(mind: Mind, game: Game) -> None:
    """Keep those of `mind.moves` that fit a good plan. The plan's own plays always do."""
    moves, planner, hand = mind.moves, mind.planner, game.hands[game.turn]
    if game.to_beat or game.opening or moves.count <= _FEW_LEADS:
        return
    plan_hand(planner, game, hand)
    most = planner.cost + _MOST_WASTE
    listed, moves.count = moves.count, 0
    for index in range(listed):
        play = moves.cards[index]
        plan_hand(planner, game, play)
        cost = planner.cost
        plan_hand(planner, game, hand ^ play)
        if cost + planner.cost <= most:
            moves.cards[moves.count] = play
            moves.count += 1


@kernel
def _extend(line: int, move: int) -> int:
    """A hash of the moves since the world's position. Its high bits are the well mixed ones."""
    return (line ^ (line >> 29) ^ move ^ (1 << 60)) * 0x2545F4914F6CDD1D


@kernel
def _choose(policy: Floats, mind: Mind, world: World, line: int) -> int:
    """The favourite of `mind.moves`, which are those of the playout after `line`."""
    own, slot = world.playout.turn == world.game.turn, (line >> 44) & (LINES - 1)
    if own and world.lines[slot] == line:
        return int(world.replies[slot])
    drop_wasteful_leads(mind, world.playout)
    move = mind.moves.cards[weigh(policy, mind, world.playout)]
    if own:
        world.lines[slot], world.replies[slot] = line, move
    return int(move)


@kernel
def play_on(
    policy: Floats, critic: Floats, mind: Mind, world: World, move: int, decisions: int
) -> float:
    """The utility of `move` in this world, for the seat to move. It also sets `world.win_chance`.

    Every seat then follows the policy, each from its own view, for `decisions` real choices. The
    critic judges the last few positions. If the hand ends first, its result stands in for them.
    """
    seat, playout = world.game.turn, world.playout
    copy_record(playout, world.game)
    mind.work += 1
    line, total, wins = 0, 0.0, 0.0
    judgements = left = min(decisions + 1, _JUDGEMENTS)
    while left:
        advance(playout, move)
        line = _extend(line, move)
        # Where its place is all that counts, a seat that is out has its result.
        if playout.turn == OVER or not ((playout.live >> seat) & 1 or playout.options):
            total += left * utility(playout, seat)
            wins += left * (playout.places[seat] == 0)
            break
        list_choices(mind.moves, playout)
        move = mind.moves.cards[0]
        if mind.moves.count > 1:
            if decisions < left:
                appraise(critic, mind.signals, mind.planner, playout)
                mind.work += playout.seats
                total += expectation(mind.signals, playout, seat)
                wins += win_chance(mind.signals, playout, seat)
                left -= 1
            if decisions:
                move = _choose(policy, mind, world, line)
            decisions -= 1
    world.win_chance = wins / judgements
    return total / judgements
