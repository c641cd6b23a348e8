import pytest

from tests.deploy.production import running_production
from tests.support.postgres import Postgres


@pytest.fixture(scope="package")
def postgres():
    with Postgres(fsync="off") as server:
        yield server


@pytest.fixture(scope="package")
async def production(postgres):
    async with running_production(postgres.new_database()) as running:
        yield running


@pytest.fixture
async def guest(production):
    async with production.guests() as guests:
        yield guests
