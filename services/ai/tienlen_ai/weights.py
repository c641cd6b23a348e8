"""The three networks' weights, and the file that holds them."""

import functools
import zipfile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tienlen_ai.kernels.belief import BELIEF_INPUTS, FIRST_BELIEF_INPUTS
from tienlen_ai.kernels.critic import CRITIC_INPUTS, FIRST_CRITIC_INPUTS
from tienlen_ai.kernels.features import FIRST_POLICY_INPUTS, POLICY_INPUTS
from tienlen_ai.kernels.jit import Floats
from tienlen_ai.kernels.network import FIRST, zero_weights
from tienlen_ai.kernels.state import HOUSE_STYLE
from tienlen_ai.positions import option_bits
from tienlen_rules import Rules

SHIPPED = Path(__file__).with_name("weights.npz")
SHIPPED_HOUSE = Path(__file__).with_name("house_weights.npz")
"""For tables where cards are counted, twos foul or suits are followed."""

INPUTS = {"policy": POLICY_INPUTS, "critic": CRITIC_INPUTS, "belief": BELIEF_INPUTS}
FIRST_INPUTS = {
    "policy": FIRST_POLICY_INPUTS,
    "critic": FIRST_CRITIC_INPUTS,
    "belief": FIRST_BELIEF_INPUTS,
}
"""The inputs that the networks had in 1.0."""


class WeightsError(ValueError):
    """A file that does not hold what this version's networks need."""


def read_arrays(path: Path, into: dict[str, Floats]) -> None:
    """Fill each array from the one of that name in an `.npz` file.

    A name starts with its network's. Inputs that the file is too old to know get no weight.
    """
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            for name, array in into.items():
                network, values = name.partition("_")[0], stored[name]
                first_size = len(array) - FIRST * (INPUTS[network] - FIRST_INPUTS[network])
                if (
                    values.shape not in (array.shape, (first_size,))
                    or not np.isfinite(values).all()
                ):
                    raise ValueError(f"{name} has the wrong size or contents")
                array[: len(values)], array[len(values) :] = values, 0
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise WeightsError(f"cannot read weights from {path}: {error}") from None


class Weights(NamedTuple):
    policy: Floats
    critic: Floats
    belief: Floats

    @classmethod
    def load(cls, path: Path = SHIPPED) -> Self:
        arrays = {name: zero_weights(inputs) for name, inputs in INPUTS.items()}
        read_arrays(path, arrays)
        return cls(**arrays)

    def save(self, path: Path) -> None:
        """Half precision halves the file, and is far finer than the noise of training."""
        policy, critic, belief = (array.astype(np.float16) for array in self)
        np.savez_compressed(path, policy=policy, critic=critic, belief=belief)


@functools.cache
def load_shipped() -> tuple[Weights, Weights]:
    """The standard weights and the house ones. Every caller shares them, so do not change them."""
    return Weights.load(SHIPPED), Weights.load(SHIPPED_HOUSE)


def shipped_weights(rules: Rules) -> Weights:
    standard, house = load_shipped()
    return house if option_bits(rules) & HOUSE_STYLE else standard
