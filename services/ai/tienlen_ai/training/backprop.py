"""Gradients of `kernels.network`, and the Adam optimiser."""

import math

from tienlen_ai.kernels.jit import Floats, kernel
from tienlen_ai.kernels.machine import (
    LANES,
    add_scaled,
    count_bits,
    dot,
    load,
    lowest_bit,
    positive,
    store,
)
from tienlen_ai.kernels.network import FIRST, INPUT_ROWS, OUTPUT, UNITS, WIDTHS, Signals

_MOST_ACTIVE = LANES // 4
_TOLL = 2e-5
_MOMENTUM = 0.9
_VARIANCE_DECAY = 0.998


@kernel
def backward(weights: Floats, gradient: Floats, signals: Signals) -> None:
    """Carry the output units' `errors` down to the first layer, adding to `gradient` on the way.

    Idle units cost no time, so where too many are active they are also nudged towards zero. The
    input rows are left to `credit_inputs`.
    """
    for unit in range(OUTPUT):
        signals.errors[unit] = 0
    above, rows = OUTPUT, INPUT_ROWS
    for layer in range(2, -1, -1):
        below, width = above - WIDTHS[layer], WIDTHS[layer + 1]
        rows -= WIDTHS[layer] * width
        for block in range(0, width, LANES):
            errors = load(signals.errors, above + block)
            for group in range(below, above, LANES):
                active = positive(load(signals.sums, group))
                toll = _TOLL * LANES / width if count_bits(active) > _MOST_ACTIVE else 0
                while active:
                    unit = group + lowest_bit(active)
                    active &= active - 1
                    at = rows + width * (unit - below) + block
                    signals.errors[unit] += dot(load(weights, at), errors) - toll
                    store(gradient, at, add_scaled(load(gradient, at), signals.sums[unit], errors))
        above = below
    for block in range(0, UNITS, LANES):
        store(gradient, block, add_scaled(load(gradient, block), 1, load(signals.errors, block)))


@kernel
def credit_inputs(gradient: Floats, signals: Signals, start: int, end: int) -> None:
    """Add the first layer's `errors` to the rows of a range of the inputs."""
    for block in range(0, FIRST, LANES):
        errors = load(signals.errors, block)
        for index in range(start, end):
            at = INPUT_ROWS + FIRST * signals.inputs[index] + block
            store(gradient, at, add_scaled(load(gradient, at), signals.values[index], errors))


@kernel
def ascend(
    weights: Floats, gradient: Floats, mean: Floats, variance: Floats, rate: float, step: int
) -> None:
    """Take Adam's step number `step` (from 1) up `gradient`, and clear it."""
    rate *= math.sqrt(1 - _VARIANCE_DECAY**step) / (1 - _MOMENTUM**step)
    for index in range(len(weights)):
        # The offset keeps the moments of unused weights from decaying into slow subnormals.
        slope = gradient[index] + 1e-12
        gradient[index] = 0
        mean[index] = _MOMENTUM * mean[index] + (1 - _MOMENTUM) * slope
        variance[index] = _VARIANCE_DECAY * variance[index] + (1 - _VARIANCE_DECAY) * slope * slope
        weights[index] += rate * mean[index] / (math.sqrt(variance[index]) + 1e-3)
