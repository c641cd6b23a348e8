"""One batch of learning: play hands, judge each decision, and add up the gradients.

A critic that sees every hand learns from TD(lambda) returns. The policy learns in two ways. Policy
gradient, with the critic as its baseline, sharpens the moves that it plays, but never corrects one
that it has stopped playing. So a few other moves, however poor they look, are also made in the real
deal, and their logits are pulled towards what the critic makes of them.
"""

import math
from typing import Annotated

from tienlen_ai.kernels.belief import describe_conduct, describe_guess
from tienlen_ai.kernels.chance import below, draw, uniform
from tienlen_ai.kernels.critic import appraise, expectation, output_for, win_chance
from tienlen_ai.kernels.features import describe_move, describe_table
from tienlen_ai.kernels.game import advance, deal
from tienlen_ai.kernels.greedy import greedy_move
from tienlen_ai.kernels.jit import Floats, Ints, Record, kernel
from tienlen_ai.kernels.machine import copy_record, count_bits, lowest_bit
from tienlen_ai.kernels.network import FIRST, OUTPUT, UNITS, evaluate, forward, share
from tienlen_ai.kernels.playouts import play_on
from tienlen_ai.kernels.policy import (
    UTILITY_PER_LOGIT,
    Mind,
    favourite,
    is_sharp,
    list_choices,
    sample,
    weigh,
)
from tienlen_ai.kernels.scoring import utility
from tienlen_ai.kernels.state import MAX_SEATS, OVER, Game, unseen_by
from tienlen_ai.kernels.worlds import World
from tienlen_ai.training.backprop import backward, credit_inputs
from tienlen_ai.training.tables import Syllabus, deal_any_table

# A hand has at most 51 plays, each followed by at most 3 other turns.
MAX_DECISIONS = 204

_KEPT_MOVES = 8
# A move is compared with the favourite e times less often for this many logits behind it.
_LOGITS_OF_INTEREST = 2.0
# The least chance that a move is compared with the favourite, however poor it looks.
_LEAST_INTEREST = 0.004
_LEAST_SHARP_INTEREST = 0.05
# A move drawn blindly now and then shows the critic the positions that such comparisons reach.
_BLIND_MOVES = 0.015
_POLICY_GRADIENT_SCALE = 4.0
_TRACE = 0.8
_WIN_SCALE = 0.4
_BELIEF_SAMPLING = 6
_BELIEF_SCALE = 0.25  # Brings its errors to the size of the other networks'.


class Decision(Record):
    """A turn with a real choice: the policy's favourite (first), and the moves to compare."""

    game: Game
    count: int
    moves: Annotated[Ints, _KEPT_MOVES]
    gaps: Annotated[Floats, _KEPT_MOVES]
    """The utility that the policy expects each move to gain over the favourite."""
    surprises: Annotated[Floats, _KEPT_MOVES]
    """The slope of the log of the played move's chance, along each move's logit."""
    errors: Annotated[Floats, _KEPT_MOVES]
    """Which way each move's logit should go."""
    returns: Annotated[Floats, 2 * MAX_SEATS]
    """Each seat's final utility and then whether it came first, if this was the last decision."""
    advantage: float
    entropy: float
    last: int
    blind: int
    studied: int
    """Whether the seat's knowledge is that of a fair deal, so that it may be learnt from."""


@kernel
def _remember(decision: Decision, mind: Mind, game: Game, best: int, chosen: int) -> None:
    copy_record(decision.game, game)
    decision.last = 0
    decision.entropy = 0
    decision.moves[0], decision.count = mind.moves.cards[best], 1
    for index in range(mind.moves.count):
        move, gap = mind.moves.cards[index], mind.logits[index] - mind.logits[best]
        decision.entropy -= mind.chances[index] * math.log(mind.chances[index])
        least = _LEAST_SHARP_INTEREST if is_sharp(move) else _LEAST_INTEREST
        interest = max(math.exp(gap / _LOGITS_OF_INTEREST), least)
        drawn = decision.count < _KEPT_MOVES - 1 and uniform(mind.dice) < interest
        if index != best and (drawn or index == chosen):
            at = decision.count
            decision.moves[at] = move
            decision.gaps[at] = UTILITY_PER_LOGIT * gap
            decision.surprises[at] = (index == chosen) - drawn * mind.chances[index] / interest
            decision.count += 1


@kernel
def play_hands(
    policy: Floats, mind: Mind, game: Game, log: list[Decision], syllabus: Syllabus
) -> int:
    """Play whole hands until `log` is nearly full, and return how many decisions it holds."""
    count = 0
    while count + MAX_DECISIONS <= len(log):
        pupils = deal_any_table(game, mind.dice, syllabus)
        first = count
        while game.turn != OVER:
            list_choices(mind.moves, game)
            chosen = 0
            if mind.moves.count > 1:
                decision = log[count]
                count += 1
                best = weigh(policy, mind, game)
                decision.studied = (pupils >> game.turn) & 1
                decision.blind = uniform(mind.dice) < _BLIND_MOVES
                chosen = below(mind.dice, mind.moves.count) if decision.blind else sample(mind)
                _remember(decision, mind, game, best, best if decision.blind else chosen)
            advance(game, mind.moves.cards[chosen])
        if count > first:
            log[count - 1].last = 1
            for seat in range(game.seats):
                log[count - 1].returns[seat] = utility(game, seat)
                log[count - 1].returns[MAX_SEATS + seat] = game.places[seat] == 0
    return count


@kernel
def teach_critic(critic: Floats, gradient: Floats, mind: Mind, log: list[Decision]) -> float:
    """Set each decision's advantage, working back from the end. Returns the mean square one.

    What follows a blind move says nothing of the position before it.
    """
    signals = mind.signals
    squares = 0.0
    for index in range(len(log) - 1, -1, -1):
        decision = log[index]
        game = decision.game
        appraise(critic, signals, mind.planner, game)
        for unit in range(OUTPUT, UNITS):
            signals.errors[unit] = 0
        for seat in range(game.seats):
            for head in (0, MAX_SEATS):
                guess = (
                    win_chance(signals, game, seat) if head else expectation(signals, game, seat)
                )
                error = 0 if decision.blind else decision.returns[head + seat] - guess
                signals.errors[output_for(game, seat) + head] = error * (_WIN_SCALE if head else 1)
                if index and not log[index - 1].last:
                    log[index - 1].returns[head + seat] = guess + _TRACE * error
        decision.advantage = signals.errors[OUTPUT]
        squares += signals.errors[OUTPUT] ** 2
        backward(critic, gradient, signals)
        credit_inputs(gradient, signals, 0, signals.count)
    return squares / len(log)


@kernel
def compare_moves(
    policy: Floats, critic: Floats, mind: Mind, world: World, log: list[Decision]
) -> None:
    """Set the `errors` of each decision whose advantage is known."""
    for at in range(len(log)):
        decision = log[at]
        if decision.count == 1 or not decision.studied:
            continue
        copy_record(world.game, decision.game)
        usual = play_on(policy, critic, mind, world, decision.moves[0], 0)
        decision.errors[0] = 0
        for index in range(1, decision.count):
            gap = play_on(policy, critic, mind, world, decision.moves[index], 0) - usual
            error = (gap - decision.gaps[index]) / decision.count
            error += _POLICY_GRADIENT_SCALE * decision.advantage * decision.surprises[index]
            decision.errors[index] = error
            decision.errors[0] -= error


@kernel
def teach_policy(policy: Floats, gradient: Floats, mind: Mind, log: list[Decision]) -> float:
    """Add the gradient for the errors that `compare_moves` left. Returns the mean entropy."""
    signals = mind.signals
    entropy = 0.0
    for unit in range(OUTPUT, UNITS):
        signals.errors[unit] = 0
    for at in range(len(log)):
        decision = log[at]
        entropy += decision.entropy
        if decision.count == 1 or not decision.studied:
            continue
        describe_table(signals, mind.outlook, mind.planner, decision.game)
        share(policy, signals)
        shared = signals.count
        for unit in range(FIRST):
            signals.shared_errors[unit] = 0
        for index in range(decision.count):
            signals.count = shared
            describe_move(signals, mind.outlook, mind.planner, decision.game, decision.moves[index])
            forward(policy, signals, shared)
            signals.errors[OUTPUT] = decision.errors[index]
            backward(policy, gradient, signals)
            credit_inputs(gradient, signals, shared, signals.count)
            for unit in range(FIRST):
                signals.shared_errors[unit] += signals.errors[unit]
        for unit in range(FIRST):
            signals.errors[unit] = signals.shared_errors[unit]
        credit_inputs(gradient, signals, 0, shared)
    return entropy / len(log)


@kernel
def teach_belief(belief: Floats, gradient: Floats, mind: Mind, log: list[Decision]) -> float:
    """At a sample of turns, contrast a rival's hand with a random one. Returns the mean loss."""
    signals = mind.signals
    loss, guesses = 0.0, 0
    for unit in range(OUTPUT, UNITS):
        signals.errors[unit] = 0
    for _ in range(len(log) // _BELIEF_SAMPLING):
        decision = log[below(mind.dice, len(log))]
        if not decision.studied:
            continue
        game = decision.game
        rivals = game.live ^ (1 << game.turn)
        seat = lowest_bit(draw(mind.dice, rivals, 1))
        decoy = draw(mind.dice, unseen_by(game, game.turn), count_bits(game.hands[seat]))
        for real in range(2):
            describe_conduct(signals, game, seat)
            describe_guess(signals, mind.planner, game, seat, game.hands[seat] if real else decoy)
            evaluate(belief, signals)
            error = real - 1 / (1 + math.exp(-signals.sums[OUTPUT]))
            guesses += 1
            loss -= math.log(max(1 - abs(error), 1e-9))
            signals.errors[OUTPUT] = _BELIEF_SCALE * error
            backward(belief, gradient, signals)
            credit_inputs(gradient, signals, 0, signals.count)
    return loss / max(guesses, 1)


@kernel
def play_against_greedy(policy: Floats, mind: Mind, game: Game, places: Ints, points: Ints) -> None:
    """Fill in the policy's result in each hand. Nothing is learnt from these hands."""
    for hand in range(len(places)):
        seat = hand % game.seats
        deal(game, mind.dice, True, 0)
        while game.turn != OVER:
            if game.turn == seat:
                advance(game, favourite(policy, mind, game))
            else:
                advance(game, greedy_move(mind.moves, game))
        places[hand], points[hand] = game.places[seat], game.points[seat]
