"""`python -m tienlen_ai.precompile` fills the kernel cache, as when building an image."""

import importlib
import os
import sys
import threading

MODULES = (
    "numpy",
    "numba",
    *(
        f"tienlen_ai.kernels.{name}"
        for name in (
            "chance",
            "plays",
            "game",
            "plans",
            "features",
            "policy",
            "critic",
            "belief",
            "worlds",
            "endgame",
            "search",
        )
    ),
    "tienlen_ai.network_player",
)
"""Everything that `hard` and `expert` need, in steps short enough to stop between."""

EXIT_WITH_STDIN = "--exit-with-stdin"


def _exit_at_end_of_stdin() -> None:
    while os.read(0, 4096):
        pass
    os._exit(1)


def main() -> None:
    if EXIT_WITH_STDIN in sys.argv:
        threading.Thread(target=_exit_at_end_of_stdin, daemon=True).start()
    for name in MODULES:
        importlib.import_module(name)


if __name__ == "__main__":
    main()
