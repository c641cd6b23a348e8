"""What the benchmarks share: servers to measure, meters, and the way figures are printed."""

import os
import sys
from pathlib import Path

# The tests' own launchers start the services and PostgreSQL.
sys.path.insert(0, str(Path(__file__).parents[2]))
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
