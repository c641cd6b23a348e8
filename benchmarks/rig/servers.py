"""Lobbies, an engine and a database, on loopback and in a temporary folder."""

import secrets
import subprocess
import sys
import tempfile
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from tests.support.postgres import Postgres
from tests.support.processes import Service
from tienlen_runtime import tuning

Figures = TypeVar("Figures")
Store = Literal["sqlite", "postgres"]
STORES: tuple[Store, ...] = ("sqlite", "postgres")

# Every simulated player comes from one address. All other settings are the defaults.
_ONE_ADDRESS = {"sign_ups_per_hour": 10_000_000, "anonymous_calls_per_second": 100_000}


@dataclass
class Servers:
    lobbies: list[Service]
    engine: Service
    postgres: Postgres | None
    database_url: str

    @property
    def addresses(self) -> list[str]:
        return [lobby.address for lobby in self.lobbies]


def play_the_players(measuring: Coroutine[Any, Any, Figures]) -> Figures:
    """Run the clients' side, whose own pauses would read as the servers' latency."""

    async def calmly() -> Figures:
        tuning.calm_garbage_collector()
        return await measuring

    return tuning.run_on_fast_loop(calmly())


@contextmanager
def running(store: Store, *, replicas: int = 1, **settings: object) -> Iterator[Servers]:
    """Keywords are the lobbies' settings. No AI runs, because no benchmark seats a computer."""
    tuning.allow_open_files()
    with ExitStack() as started:
        directory = Path(started.enter_context(tempfile.TemporaryDirectory(prefix="tienlen-")))
        engine = started.enter_context(Service("engine", directory))
        postgres, url = None, f"sqlite:///{directory}/lobby.db"
        if store == "postgres":
            postgres = started.enter_context(Postgres())
            url = postgres.new_database()
            migrate = [sys.executable, "-m", "tienlen_cli", "migrate"]
            environment = {"TIENLEN_DATABASE_URL": url}
            subprocess.run(migrate, env=environment, check=True, stdout=subprocess.DEVNULL)
        settings = {
            "engine_address": engine.address,
            "database_url": url,
            "signing_keys": secrets.token_hex(32),
            **_ONE_ADDRESS,
            **settings,
        }
        engine.wait_ready()
        lobbies = [
            started.enter_context(Service("lobby", directory, **settings)) for _ in range(replicas)
        ]
        yield Servers([lobby.wait_ready() for lobby in lobbies], engine, postgres, url)
