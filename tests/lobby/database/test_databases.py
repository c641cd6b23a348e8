import asyncio
import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tests.lobby.games import deal, dealt_challenge, move, on_turn, play, play_out, private_table
from tests.lobby.people import outcome, refused
from tests.lobby.world import ANY_PORT, SIGNING_KEY, running_world
from tests.runtime.certificates import Authority
from tests.support.postgres import Postgres
from tests.support.processes import free_port
from tienlen_lobby.admin import migrate_database
from tienlen_lobby.database.connection import Conflict
from tienlen_lobby.database.schema import metadata
from tienlen_lobby.server import serve
from tienlen_lobby.settings import LobbySettings
from tienlen_runtime.errors import StartupError
from tienlen_wire import verify_record


async def start_lobby(url, **settings):
    async with serve(LobbySettings(listen=ANY_PORT, database_url=url, **settings)):
        pass


async def test_the_migrations_build_the_schema_that_the_code_uses(world):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    assert await world.replicas[0].database.driver.run_on_sqlalchemy(differences) == []


async def test_the_database_itself_refuses_a_second_table_with_people(world):
    _, (an, _) = await dealt_challenge(world)
    await an.PlayComputer()
    with pytest.raises(Conflict):
        await world.sql("UPDATE seats SET busy = true")


async def test_a_schema_from_a_later_release_is_served_and_left_alone(world):
    await world.sql("UPDATE alembic_version SET version_num = '9999'")
    assert await migrate_database(world.settings) == ("9999", "9999")
    await world.restart()
    await world.guest()


async def test_sqlite_is_durable_private_and_for_one_lobby(tmp_path):
    url = f"sqlite:///{tmp_path}/new folder/lobby.db"
    async with running_world(url, signing_keys=[]) as world:
        assert await world.sql("SELECT * FROM pragma_journal_mode, pragma_synchronous") == [
            ("wal", 2)
        ]
        assert stat.S_IMODE((tmp_path / "new folder/lobby.db").stat().st_mode) == 0o600
        with pytest.raises(StartupError, match="another lobby is using"):
            await start_lobby(url)
        an = await world.guest()
        await world.restart()
        assert (await an.GetProfile()).player.id == an.id


async def test_a_database_that_cannot_be_used_is_named_in_one_line_without_its_password(tmp_path):
    (tmp_path / "notes.txt").write_text("These are not the tables you are looking for. " * 100)
    for url, cause in [
        (f"sqlite:///{tmp_path}/notes.txt", "not a database"),
        (f"sqlite:///{tmp_path}/notes.txt/lobby.db", "cannot create"),
        ("sqlite:///:memory:", "needs a file"),
        ("mysql://me:hunter2@127.0.0.1/db", "must start with"),
        (f"postgres://me:hunter2@127.0.0.1:{free_port()}/db", "cannot reach"),
        ("postgres://me:hunter2#@127.0.0.1/db", "malformed"),
    ]:
        with pytest.raises(StartupError, match=cause) as caught:
            await start_lobby(url)
        assert "hunter2" not in str(caught.value)
        assert "\n" not in str(caught.value)


@pytest.mark.system
async def test_postgres_needs_a_signing_key_and_a_migration(postgres):
    url = postgres.new_database()
    with pytest.raises(StartupError, match="TIENLEN_SIGNING_KEYS"):
        await start_lobby(url)
    with pytest.raises(StartupError, match="tienlen migrate"):
        await start_lobby(url, signing_keys=SIGNING_KEY)


@pytest.mark.system
async def test_a_hand_completes_through_pgbouncer_in_transaction_mode(postgres, logs):
    with postgres.pgbouncer(postgres.new_database()) as url:
        async with running_world(url, turn_seconds=600) as world:
            assert all(replica.database.driver.pooled for replica in world.replicas)
            table_id, people = await dealt_challenge(world)
            hand = await play_out(table_id, people)
            assert all(replica.database.health.failures == 0 for replica in world.replicas)
    verify_record(hand.record)
    assert hand.rated


@pytest.mark.system
async def test_notifications_alone_carry_a_hand_between_replicas_on_a_bounded_pool(
    postgres, logs, monkeypatch
):
    monkeypatch.setattr("tienlen_lobby.app._POLL_SECONDS", 3600)
    url = postgres.new_database()
    async with running_world(url, database_pool_size=2, turn_seconds=600) as world:
        table_id, people = await dealt_challenge(world)
        await asyncio.gather(
            play_out(table_id, people), *[people[0].ListHands() for _ in range(30)]
        )
        ours = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{url.rpartition('/')[2]}'"
        assert int(postgres.sql(ours)) <= 2 * (2 + 1)


@pytest.mark.system
async def test_a_frozen_replica_cannot_wedge_a_table(postgres, logs, monkeypatch):
    monkeypatch.undo()  # Here a stall is not forgiven.
    async with running_world(postgres.new_database(), turn_seconds=600) as world:
        table_id, people = await dealt_challenge(world)
        mover, _ = await on_turn(table_id, people)
        locked, thawed = asyncio.Event(), asyncio.Event()

        async def freeze(db):
            await db.run(text("SELECT * FROM tables FOR UPDATE"))
            locked.set()
            await thawed.wait()

        frozen = asyncio.ensure_future(world.replicas[0].database.write(freeze))
        await locked.wait()
        assert (await move(mover, table_id)).event_number
        thawed.set()
        with pytest.raises(Exception, match="unavailable"):
            await frozen


@pytest.mark.system
async def test_calls_are_unavailable_while_postgres_is_down_and_no_move_is_lost(logs):
    with Postgres() as server:
        async with running_world(server.new_database(), turn_seconds=600) as world:
            people = await world.guests(2)
            table_id = await private_table(people)
            await deal(table_id, people)
            await move((await on_turn(table_id, people))[0], table_id)
            mover, table = await on_turn(table_id, people)
            server.crash()
            with refused("UNAVAILABLE"):
                await mover.MakeMove(table_id=table_id, turn=table.turn, move=play(1))
            await asyncio.to_thread(server.start)
            for _ in range(20):
                if (after := await outcome(mover.look(table_id))) != "UNAVAILABLE":
                    break
            assert (after.turn, after.view) == (table.turn, table.view)


@pytest.mark.system
async def test_verify_full_checks_the_authority_and_the_name(tmp_path):
    issued = Authority().issue("localhost")
    (tmp_path / "right.crt").write_text(issued["ca.crt"])
    (tmp_path / "wrong.crt").write_text(Authority("another").pem)
    server = Postgres(ssl="on")
    server.settings["ssl_cert_file"] = server.put_file("server.crt", issued["tls.crt"].encode())
    server.settings["ssl_key_file"] = server.put_file("server.key", issued["tls.key"].encode())
    with server:
        base = server.new_database()

        def url(host, root):
            return f"{base.replace('127.0.0.1', host)}?sslmode=verify-full&sslrootcert={root}"

        async with running_world(url("localhost", tmp_path / "right.crt")) as world:
            assert await world.sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") == [
                (True,)
            ]
        for bad in [
            url("localhost", tmp_path / "wrong.crt"),
            url("127.0.0.1", tmp_path / "right.crt"),
            url("localhost", "system"),
        ]:
            with pytest.raises(StartupError, match="certificate verify failed"):
                await start_lobby(bad)
