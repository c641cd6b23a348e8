"""A lobby whose tokens, streams, turns and allowances run out within a test."""

import asyncio
from contextlib import aclosing

import pytest

import tienlen
from tests.sdk.players import Guests, next_event
from tests.support.processes import Service
from tienlen.v1.ai_pb2 import AI_LEVEL_EASY
from tienlen.v1.game_pb2 import ABSENCE_TIMED_OUT
from tienlen.v1.table_pb2 import EMOTE_HELLO


@pytest.fixture(scope="module")
def lobby(stack, tmp_path_factory):
    directory = tmp_path_factory.mktemp("short-lives")
    with Service(
        "lobby",
        directory,
        engine_address=stack.engine.address,
        ai_address=stack.ai.address,
        database_url=f"sqlite:///{directory}/lobby.db",
        access_token_seconds=2,
        stream_seconds=0.6,
        calls_per_second=10,
        turn_seconds=1,
    ) as service:
        yield service.wait_ready()


@pytest.fixture
async def guest(lobby):
    async with Guests(lobby.address) as guests:
        yield guests


def reasons(exchanges, method):
    failures = (each for each in exchanges if isinstance(each.outcome, tienlen.TienlenError))
    return [each.outcome.reason for each in failures if each.method == method]


async def test_calls_that_meet_an_expired_token_share_one_refresh(guest):
    exchanges = []
    client = await guest(on_exchange=exchanges.append)
    await asyncio.sleep(3)
    assert await asyncio.gather(*(client.profile() for _ in range(4))) == [client.player] * 4
    assert reasons(exchanges, "GetProfile") == ["TOKEN_EXPIRED"] * 4
    assert [each.method for each in exchanges].count("RefreshSession") == 1


async def test_a_stream_outlives_its_own_expiry_and_its_tokens(guest):
    exchanges, states = [], []
    client = await guest(on_exchange=exchanges.append, on_state=states.append)
    sender = await guest()
    await sender.restore_session(client.save_session())
    table = await client.play_computer()
    async with aclosing(client.watch_table(table.id)) as updates:
        number = (await anext(updates)).snapshot.number
        while not {"STREAM_EXPIRED", "TOKEN_EXPIRED"} <= set(reasons(exchanges, "WatchTable")):
            await sender.send_emote(table.id, EMOTE_HELLO)
            number += 1
            assert (await next_event(updates)).number == number
            await asyncio.sleep(0.2)
    assert states == [tienlen.ConnectionState.CONNECTED]


async def test_play_keeps_its_stream_alive_while_the_strategy_thinks(guest):
    expired_twice = asyncio.Event()
    exchanges = []

    def hear(exchange):
        exchanges.append(exchange)
        if reasons(exchanges, "WatchTable").count("STREAM_EXPIRED") >= 2:
            expired_twice.set()

    async def think_then_resign(table, moves):
        exchanges.clear()
        expired_twice.clear()
        await expired_twice.wait()
        await client.resign(table.id)
        return moves[0]

    client = await guest(on_exchange=hear)
    table = await client.play_computer(seats=2, computer_pace=0)
    [hand] = await client.play(table.id, think_then_resign)
    assert hand.record.result.HasField("forfeit_seat")


async def test_play_takes_back_a_seat_that_was_lost_to_timeouts(guest):
    client = await guest()
    computers = [AI_LEVEL_EASY] * 2
    table = await client.create_private_table(seats=3, computers=computers, computer_pace=0.15)
    await client.ready(table)
    async with aclosing(client.watch_table(table.id)) as updates:
        while (await next_event(updates)).table.seats[0].absence != ABSENCE_TIMED_OUT:
            pass

    def interrupt(table, _moves):
        raise InterruptedError(f"asked to move in hand {table.hand_number}")

    with pytest.raises(InterruptedError, match="in hand 1"):
        await client.play(table.id, interrupt)


async def test_a_burst_over_the_rate_limit_is_spread_out(guest):
    exchanges = []
    client = await guest(on_exchange=exchanges.append)
    while "RATE_LIMITED" not in reasons(exchanges, "GetProfile"):
        assert await asyncio.gather(*(client.profile() for _ in range(25))) == [client.player] * 25
