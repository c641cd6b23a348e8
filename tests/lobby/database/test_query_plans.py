"""No statement that the lobby keeps may read the whole of a table that grows."""

import pkgutil
import re
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest
from sqlalchemy import Delete, Select, Update
from sqlalchemy.dialects import sqlite

import tienlen_lobby
from tienlen_lobby.admin import migrate_database
from tienlen_lobby.settings import LobbySettings

# One row for each replica, webhook or season, or one in all; or the result of a subquery.
SMALL = {"replicas", "uptime", "webhooks", "seasons", "json_each", "anon"}
# These walk an index in its order, and stop when they have a page.
PAGES = {"overview.page": "presence_by_name", "history._NOT_IN_FEED": "hands_not_in_feed"}
# A gauge's worth, from one replica every few seconds or for an operator.
COUNTS = {"presence._COUNT", "moderation._COUNT_OPEN"}

MODULES = {
    module.name.replace(".queries", "").rpartition(".")[2]: import_module(module.name)
    for module in pkgutil.walk_packages(tienlen_lobby.__path__, "tienlen_lobby.")
    if ".queries" in module.name
}
STATEMENTS = {
    f"{owner}.{name}": value
    for owner, module in MODULES.items()
    for name, value in vars(module).items()
    if isinstance(value, Select | Update | Delete) and value.whereclause is not None
} | {"overview.page": MODULES["overview"]._page(21, words=0, later=False)}
# Only a part of others.
del STATEMENTS["accounts._ACCOUNTS"]
STATEMENTS |= {f"export.{each.kind}": each.rows for each in MODULES["personal_data"].HOLDINGS}


@pytest.fixture(scope="module")
async def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("plans") / "lobby.db"
    await migrate_database(LobbySettings(database_url=f"sqlite:///{path}"))
    with closing(sqlite3.connect(path)) as connection:
        yield connection


def plan(database, statement):
    compiled = statement.compile(dialect=sqlite.dialect())
    blanks = [None] * len(compiled.positiontup)
    return [row[-1] for row in database.execute(f"EXPLAIN QUERY PLAN {compiled}", blanks)]


@pytest.mark.parametrize("season_id", ["", "a season"])
def test_a_ladder_of_friends_is_looked_up_by_player(database, season_id):
    ladders = MODULES["ladders"]
    page = ladders._page(ladders.Ladder(2, season_id, only=("a",)), upwards=False, later=False)
    assert any("(player_id=?" in step for step in plan(database, page) if "ratings" in step)


@pytest.mark.parametrize("upwards", [False, True])
@pytest.mark.parametrize("kind", [{}, {"season_id": "now"}, {"season_id": "past", "frozen": True}])
def test_a_later_page_of_a_ladder_starts_at_its_place_and_sorts_nothing(database, kind, upwards):
    ladders = MODULES["ladders"]
    steps = plan(database, ladders._page(ladders.Ladder(2, **kind), upwards=upwards, later=True))
    assert re.search(r"value,player_id\)[<>]", steps[0]), steps
    assert not [step for step in steps if "TEMP B-TREE" in step], steps


@pytest.mark.parametrize("name", sorted(STATEMENTS.keys() - COUNTS))
def test_a_statement_goes_by_an_index(database, name):
    steps = plan(database, STATEMENTS[name])
    scans = [
        step
        for step in steps
        if (scan := re.match(r"SCAN (\w+?)(_\d)?\b", step))
        and scan[1] not in SMALL
        and not step.endswith(f"USING INDEX {PAGES.get(name)}")
    ]
    assert not scans, steps
    if re.search("page|best|listed", name.lower()):
        assert not [step for step in steps if "TEMP B-TREE" in step], steps
