"""The services as real processes on loopback, for tests that start, freeze and kill them."""

import atexit
import os
import random
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

START_SECONDS = 90
# Below the range from which the system picks ports of its own, for port 0 and for connections.
_PORTS = range(20_000, 32_000)
_claims = ExitStack()
atexit.register(_claims.close)


def free_port() -> int:
    """A free TCP port that stays the caller's, even while nothing listens on it.

    The UDP port of the same number is held as the claim, so that test processes that run side by
    side never pick the same one.
    """
    while True:
        address = ("127.0.0.1", random.SystemRandom().choice(_PORTS))
        with suppress(OSError), ExitStack() as attempt:
            attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(address)
            socket.create_server(address).close()
            _claims.push(attempt.pop_all())
            return address[1]


class Service:
    """`python -m tienlen_NAME`, with each keyword as a `TIENLEN_*` setting.

    It keeps its address across restarts, and appends its logs to `log_path`.
    """

    def __init__(self, name: str, directory: Path, **settings: object) -> None:
        self.name = name
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.metrics_address = f"127.0.0.1:{free_port()}"
        self.log_path = directory / f"{name}-{self.port}.log"
        self.settings = {
            "listen": self.address,
            "metrics_listen": self.metrics_address,
            "exit_with_stdin": True,
            **settings,
        }
        self.process: subprocess.Popen[bytes]

    @property
    def pid(self) -> int:
        return self.process.pid

    def start(self) -> Self:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIENLEN_")}
        ours = {f"TIENLEN_{key.upper()}": str(value) for key, value in self.settings.items()}
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", f"tienlen_{self.name}"],
                env=inherited | ours,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        return self

    def wait_ready(self) -> Self:
        """Block until it serves. The metrics port is the last thing that a service opens."""
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.metrics()
            except OSError:
                time.sleep(0.05)
            else:
                return self
        raise RuntimeError(f"{self.name} did not start:\n{self.log_path.read_text()}")

    def metrics(self) -> str:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.metrics_address}/metrics", timeout=10) as reply:
            return str(reply.read().decode())

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Signal it, wait for it, and return its exit status."""
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()
            if self.process.stdin:
                self.process.stdin.close()

    def kill(self) -> int:
        return self.stop(signal.SIGKILL)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()


@dataclass
class Stack:
    engine: Service
    ai: Service
    lobby: Service


@contextmanager
def running_stack(directory: Path, **lobby_settings: object) -> Iterator[Stack]:
    """An engine, an AI that compiles nothing, and a lobby on SQLite, all serving."""
    engine = Service("engine", directory)
    ai = Service("ai", directory, ai_max_level="medium")
    defaults = {
        "engine_address": engine.address,
        "ai_address": ai.address,
        "database_url": f"sqlite:///{directory}/lobby.db",
        # Otherwise a slow machine would decide which of a test's calls are refused.
        "overload_wait_seconds": 3600,
    }
    lobby = Service("lobby", directory, **defaults | lobby_settings)
    with ExitStack() as started:
        for service in [started.enter_context(each) for each in (engine, ai, lobby)]:
            service.wait_ready()
        yield Stack(engine, ai, lobby)
