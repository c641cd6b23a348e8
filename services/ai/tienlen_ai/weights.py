"""The three networks' weights, and the file that holds them."""

import zipfile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tienlen_ai.kernels.belief import BELIEF_INPUTS
from tienlen_ai.kernels.critic import CRITIC_INPUTS
from tienlen_ai.kernels.features import POLICY_INPUTS
from tienlen_ai.kernels.jit import Floats
from tienlen_ai.kernels.network import zero_weights

SHIPPED = Path(__file__).with_name("weights.npz")
INPUTS = {"policy": POLICY_INPUTS, "critic": CRITIC_INPUTS, "belief": BELIEF_INPUTS}


class WeightsError(ValueError):
    """A file that does not hold what this version's networks need."""


def read_arrays(path: Path, into: dict[str, Floats]) -> None:
    """Fill each array from the one of that name in an `.npz` file."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            for name, array in into.items():
                if stored[name].shape != array.shape or not np.isfinite(stored[name]).all():
                    raise ValueError(f"{name} has the wrong size or contents")
                array[:] = stored[name]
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
