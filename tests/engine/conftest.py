from collections.abc import AsyncIterator

import pytest

from tests.engine.running import Engine, running_engine


@pytest.fixture(scope="module")
async def engine() -> AsyncIterator[Engine]:
    async with running_engine() as stub:
        yield stub
