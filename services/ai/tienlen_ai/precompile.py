"""`python -m tienlen_ai.precompile` fills the kernel cache, as when building an image."""

import importlib
import os
import sys

from tienlen_runtime.lifeline import when_stdin_closes

MODULES = (
    "numpy",
    "numba",
    *(
        f"tienlen_ai.kernels.{name}"
        for name in (
            "chance",
            "plays",
            "state",
            "values",
            "scoring",
            "suited",
            "game",
            "plans",
            "suited_plans",
            "moves",
            "inputs",
            "house_features",
            "bombs",
            "features",
            "policy",
            "critic",
            "belief",
            "worlds",
            "playouts",
            "endgame",
            "search",
        )
    ),
    "tienlen_ai.network_player",
    "tienlen_ai.coach.review",
)
"""Everything that `hard`, `expert` and the coach need, in steps short enough to stop between."""

EXIT_WITH_STDIN = "--exit-with-stdin"


def main() -> None:
    if EXIT_WITH_STDIN in sys.argv:
        when_stdin_closes(lambda: os._exit(1))
    for name in MODULES:
        importlib.import_module(name)


if __name__ == "__main__":
    main()
