"""`tienlen admin`, as a process of its own beside running lobbies."""

import asyncio
import os
import sys

import pytest

from tests.lobby.games import dealt_challenge, is_closed
from tests.lobby.people import refused
from tienlen.v1 import table_pb2

pytestmark = pytest.mark.settings(turn_seconds=600)


async def tienlen(database_url, *arguments):
    """The exit status, and all that was printed."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tienlen_cli", *arguments),
        env=os.environ | {"TIENLEN_DATABASE_URL": database_url},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


async def test_a_player_is_found_banned_and_unbanned(world):
    table_id, (an, binh) = await dealt_challenge(world)
    await an.Rename(name="Đức")
    _, found = await tienlen(world.database_url, "admin", "find", "duc")
    player_id, standing, _, tables, name = found.rstrip("\n").split("\t")
    assert (player_id, standing, tables, name) == (an.id, "guest", table_id, "Đức")

    assert (await tienlen(world.database_url, "admin", "ban", an.id))[0] == 0
    assert await an.lobby_stream.ended() == "BANNED"
    table = await binh.WatchTable(table_id=table_id).table_when(is_closed)
    assert table.last_hand.record.result.forfeit_seat == 0
    for attempt in (an.ListHands, an.DeleteAccount):
        with refused("BANNED"):
            await attempt()
    with refused("BANNED"):
        await an.RefreshSession(refresh_token=an.session.refresh_token)

    assert await tienlen(world.database_url, "admin", "unban", an.id) == (0, "Unbanned.\n")
    assert len((await an.ListHands()).hands) == 1


async def test_a_table_is_closed_unrated_and_a_player_is_deleted(world):
    table_id, (an, binh) = await dealt_challenge(world)
    stream = binh.WatchTable(table_id=table_id)
    await stream.table_when()
    assert await tienlen(world.database_url, "admin", "close-table", table_id) == (0, "Closed.\n")
    assert (await stream.table_when(is_closed)).close_reason == table_pb2.CLOSE_REASON_OPERATOR
    await an.lobby_when(lambda lobby: not lobby.tables)
    assert not (await an.ListHands()).hands

    assert await tienlen(world.database_url, "admin", "delete", an.id) == (0, "Deleted.\n")
    with refused("PLAYER_NOT_FOUND"):
        await binh.GetProfile(player_id=an.id)
    missing = await tienlen(world.database_url, "admin", "ban", an.id)
    assert missing == (1, "tienlen admin: There is no such player.\n")


async def test_a_mistyped_database_path_is_not_created(tmp_path):
    status, output = await tienlen(f"sqlite:///{tmp_path}/typo.db", "admin", "find", "an")
    assert (status, output) == (1, f"tienlen admin: there is no database at {tmp_path}/typo.db\n")
    assert not (tmp_path / "typo.db").exists()


async def test_several_migrations_at_once_all_succeed_and_one_does_the_work(database_url):
    results = await asyncio.gather(*[tienlen(database_url, "migrate") for _ in range(3)])
    assert sorted((status, output.split()[0]) for status, output in results) == [
        (0, "Migrated"),
        (0, "The"),
        (0, "The"),
    ]
