import pytest
import structlog
from structlog.testing import capture_logs

from tests.lobby.world import running_world
from tests.support.postgres import Postgres
from tienlen_lobby.database import postgres as driver
from tienlen_lobby.database import postgres_hosts


@pytest.fixture(scope="session")
def postgres():
    with Postgres(fsync="off") as server:
        yield server


@pytest.fixture(autouse=True)
def stalls_are_forgiven(monkeypatch):
    """On a busy machine this process can stall for so long that it would pass for a frozen one."""
    monkeypatch.setitem(driver._LIMITS, "idle_in_transaction_session_timeout", "60s")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.system)])
def database_url(request, tmp_path, monkeypatch):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/lobby.db"
        return
    # A stall can use up the other limits too, and the bare calls of these tests are not retried.
    monkeypatch.setattr(driver, "_LIMITS", dict.fromkeys(driver._LIMITS, "60s"))
    monkeypatch.setattr(postgres_hosts, "_CONNECT_SECONDS", 60)
    monkeypatch.setattr(driver, "_STATEMENT_SECONDS", 60)
    server = request.getfixturevalue("postgres")
    url = server.new_database()
    yield url
    # Hundreds of databases take minutes to remove once they have reached the disk.
    server.drop_database(url)


@pytest.fixture
def logs():
    """What the services log. A test in which they log an error fails."""
    with capture_logs([structlog.processors.format_exc_info]) as lines:
        yield lines
    print(*(line for line in lines if line["log_level"] == "warning"), sep="\n")
    errors = [line.get("exception", line) for line in lines if line["log_level"] == "error"]
    assert not errors, errors[0]


@pytest.fixture
async def world(request, database_url, logs):
    """Running lobbies. `@pytest.mark.settings(name=value)` changes their settings."""
    marks = reversed(list(request.node.iter_markers("settings")))
    settings = {name: value for mark in marks for name, value in mark.kwargs.items()}
    async with running_world(database_url, **settings) as running:
        yield running
