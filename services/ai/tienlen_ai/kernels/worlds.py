"""Imagining the hidden cards.

A world is a `Game` in which the rivals hold a guess. Guesses are drawn by a Metropolis chain that
swaps one card at a time and is steered by the belief network.
"""

import math
from typing import Annotated

from tienlen_ai.kernels.belief import describe_conduct, describe_guess
from tienlen_ai.kernels.chance import draw, uniform
from tienlen_ai.kernels.jit import Floats, Ints, Record, kernel
from tienlen_ai.kernels.machine import LANES, copy_record, count_bits, load, lowest_bit, store
from tienlen_ai.kernels.network import FIRST, OUTPUT, forward, share
from tienlen_ai.kernels.policy import Mind
from tienlen_ai.kernels.state import MAX_SEATS, Game, unseen_by

LINES = 1024


class World(Record):
    game: Game
    playout: Game
    pool: int
    """The cards that a rival might hold."""
    conduct: Annotated[Floats, MAX_SEATS * FIRST]
    """For each rival, the belief network's first-layer sums over what has been seen of it."""
    fit: Annotated[Floats, MAX_SEATS]
    """For each rival, the belief network's opinion of the present guess."""
    win_chance: float
    """The moving seat's chance of first place, by the latest playout."""
    lines: Annotated[Ints, LINES]
    """Hashes of lines of play from this position that playouts have followed, or 0."""
    replies: Annotated[Ints, LINES]
    """The moving seat's choice at the end of each of those."""


@kernel
def _fit(belief: Floats, mind: Mind, world: World, seat: int, hand: int) -> float:
    if not (world.game.live >> seat) & 1:
        return 0
    signals = mind.signals
    for block in range(0, FIRST, LANES):
        store(signals.shared, block, load(world.conduct, FIRST * seat + block))
    signals.count = 0
    describe_guess(signals, mind.planner, world.game, seat, hand)
    forward(belief, signals, 0)
    mind.work += 1
    return float(signals.sums[OUTPUT])


@kernel
def imagine(belief: Floats, mind: Mind, world: World, game: Game, undealt: int) -> None:
    """Start the chain from a uniform guess. Of the rivals' hands, only the sizes are read."""
    copy_record(world.game, game)
    for slot in range(LINES):
        world.lines[slot] = 0
    world.pool = left = unseen_by(game, game.turn) & ~undealt
    for seat in range(game.seats):
        if seat != game.turn and game.hands[seat]:
            hand = draw(mind.dice, left, count_bits(game.hands[seat]))
            left ^= hand
            world.game.hands[seat] = hand
            describe_conduct(mind.signals, game, seat)
            share(belief, mind.signals)
            for block in range(0, FIRST, LANES):
                store(world.conduct, FIRST * seat + block, load(mind.signals.shared, block))
            world.fit[seat] = _fit(belief, mind, world, seat, hand)


@kernel
def reimagine(belief: Floats, mind: Mind, world: World, swaps: int, trust: float) -> None:
    """Propose `swaps` swaps. A `trust` of 0 ignores the belief network, and 1 follows it."""
    game = world.game
    for _ in range(swaps):
        seat = lowest_bit(draw(mind.dice, game.live ^ (1 << game.turn), 1))
        taken = draw(mind.dice, world.pool ^ game.hands[seat], 1)
        if not taken:
            return
        swap = taken | draw(mind.dice, game.hands[seat], 1)
        fit = _fit(belief, mind, world, seat, game.hands[seat] ^ swap)
        gain = fit - world.fit[seat]
        holder, holder_fit = -1, 0.0
        for other in range(game.seats):
            if game.hands[other] & taken:
                holder = other
                holder_fit = _fit(belief, mind, world, other, game.hands[other] ^ swap)
                gain += holder_fit - world.fit[other]
        if uniform(mind.dice) < math.exp(trust * gain):
            game.hands[seat] ^= swap
            world.fit[seat] = fit
            if holder >= 0:
                game.hands[holder] ^= swap
                world.fit[holder] = holder_fit
