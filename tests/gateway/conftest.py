from contextlib import ExitStack

import pytest

from tests.gateway.browser import PROTOCOLS, Browser
from tests.support.processes import Service, running_stack


@pytest.fixture(scope="package")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("gateway")


@pytest.fixture(scope="package")
def lobby(directory):
    settings = {"max_streams": 5000, "calls_per_second": 5000}
    with running_stack(directory, **settings) as stack:
        yield stack.lobby


@pytest.fixture(scope="package")
def gateway(directory, lobby):
    settings = {"cors_origins": "https://Cards.Example:443/, http://localhost:5173"}
    with Service("gateway", directory, lobby_address=lobby.address, **settings) as service:
        yield service.wait_ready()
        assert "Traceback" not in service.log_path.read_text()


@pytest.fixture
def start(tmp_path):
    """Starts a service for this test alone."""
    with ExitStack() as started:

        def start_one(name, **settings):
            return started.enter_context(Service(name, tmp_path, **settings)).wait_ready()

        yield start_one


@pytest.fixture
async def browser(gateway):
    async with Browser(gateway) as each:
        yield each


@pytest.fixture(params=PROTOCOLS)
async def any_browser(gateway, request):
    async with Browser(gateway, request.param) as each:
        yield each
