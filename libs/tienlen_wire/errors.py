"""The one exception that a conversion from protobuf raises."""

from collections.abc import Mapping
from typing import TypeVar

_Value = TypeVar("_Value")


class WireError(ValueError):
    """A message that describes something impossible. `str(error)` names the cause in one line."""


def look_up(values: Mapping[int, _Value], number: int, field: str) -> _Value:
    """What an enum field's number stands for. Protobuf lets any number through."""
    if number not in values:
        raise WireError(f"{field}: {number} is not a known value.")
    return values[number]
