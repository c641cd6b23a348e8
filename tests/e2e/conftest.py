import pytest

from tests.sdk.players import Guests
from tests.support.processes import running_stack


@pytest.fixture(scope="package")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("e2e"), computer_fill_seconds=0) as services:
        yield services


@pytest.fixture
async def guest(stack):
    async with Guests(stack.lobby.address) as guests:
        yield guests
