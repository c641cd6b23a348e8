import pytest

from tests.sdk.players import Guests
from tests.support.processes import running_stack


@pytest.fixture(scope="package")
def stack(tmp_path_factory):
    settings = {"heartbeat_seconds": 2, "computer_fill_seconds": 0}
    with running_stack(tmp_path_factory.mktemp("sdk"), **settings) as services:
        yield services


@pytest.fixture
async def guest(stack):
    async with Guests(stack.lobby.address) as guests:
        yield guests
