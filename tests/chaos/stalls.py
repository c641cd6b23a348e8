"""How long tables waited on the service, as opposed to on someone who was thinking."""

import math
from collections.abc import Iterable, Iterator

Span = tuple[float, float]


def waits(thinking: Iterable[Span]) -> Iterator[Span]:
    """The spans in which nobody at a table was thinking."""
    until = None
    for start, end in sorted(thinking):
        if until is not None and start > until:
            yield until, start
        until = end if until is None else max(until, end)


def stall(thinking: Iterable[Span], fault_at: float, window: float) -> float:
    """The longest wait that a fault can have caused: one under way, or begun within `window`."""
    return max(
        (
            end - max(start, fault_at)
            for start, end in waits(thinking)
            if end > fault_at and start < fault_at + window
        ),
        default=0,
    )


def percentile(values: list[float], percent: float) -> float:
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
