"""Seeded random numbers (SplitMix64), the same on every machine."""

import numpy as np

from tienlen_ai.kernels.jit import Record, kernel
from tienlen_ai.kernels.machine import count_bits


class Dice(Record):
    state: int


@kernel
def uniform(dice: Dice) -> float:
    """A number in [0, 1)."""
    bits = np.uint64(dice.state) + np.uint64(0x9E3779B97F4A7C15)
    dice.state = int(np.int64(bits))
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def below(dice: Dice, limit: int) -> int:
    return int(uniform(dice) * limit)


@kernel
def draw(dice: Dice, cards: int, count: int) -> int:
    """`count` of `cards`, every choice being equally likely."""
    drawn = 0
    left = count_bits(cards)
    while count and cards:
        card = cards & -cards
        if uniform(dice) * left < count:
            drawn |= card
            count -= 1
        cards ^= card
        left -= 1
    return drawn
