"""Regenerate the Python stubs from the protos, with the locked generator and no network."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONTRACT = ROOT / "protos"
CLIENT = ROOT / "clients/python"
LOBBY = ROOT / "services/lobby"


def generate(source: Path, protos: list[Path], out: Path, *generators: str) -> None:
    """Run protoc on `protos`, whose import root is `source`."""
    # The mypy plugins are programs beside the interpreter, whether or not it is activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    outputs = [f"--{name}_out={'quiet:' * name.startswith('mypy')}{out}" for name in generators]
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{source}", f"-I{CONTRACT}"]
    subprocess.run([*command, *outputs, *protos], check=True, env=os.environ | {"PATH": path})


def main() -> None:
    contract = sorted(CONTRACT.rglob("*.proto"))
    services = [proto for proto in contract if "\nservice " in proto.read_text(encoding="utf-8")]
    generate(CONTRACT, contract, CLIENT, "python", "mypy")
    generate(CONTRACT, services, CLIENT, "grpc_python", "mypy_grpc")
    generate(LOBBY, sorted(LOBBY.rglob("*.proto")), LOBBY, "python", "mypy")


if __name__ == "__main__":
    main()
