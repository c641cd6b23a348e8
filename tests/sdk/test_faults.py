"""The client on a network that loses replies, breaks connections and falls silent."""

import asyncio
import signal
from contextlib import aclosing
from dataclasses import replace

import pytest

import tienlen
from tests.sdk.players import UNHURRIED, dealt, next_event, seated, to_move
from tests.sdk.relay import Relay
from tienlen import ConnectionState
from tienlen.v1.table_pb2 import EMOTE_HELLO, EMOTE_OOPS, EMOTE_WOW


@pytest.fixture
async def relay(stack):
    async with Relay(stack.lobby.port) as relay:
        yield relay


@pytest.fixture
async def replicas(stack, relay):
    """Two ways to the lobby, and one target that names both."""
    async with Relay(stack.lobby.port) as other:
        yield (relay, other), f"ipv4:{relay.address},{other.address}"


async def next_emotes(updates, count):
    events = []
    while len(events) < count:
        if (event := await next_event(updates)).HasField("emote_sent"):
            events.append(event.emote_sent.emote)
    return events


async def test_a_call_whose_reply_is_lost_takes_effect_once(guest, relay):
    exchanges, states = [], []
    client = await guest(
        address=relay.address, on_exchange=exchanges.append, on_state=states.append
    )
    direct = await guest()
    await direct.restore_session(client.save_session())
    async with aclosing(direct.watch_lobby()) as lobbies:
        relay.hold_replies()
        opening = asyncio.create_task(client.play_computer())
        while not (await anext(lobbies)).lobby.tables:
            pass
    relay.cut()
    table = await opening

    async with aclosing(client.watch_lobby()) as lobbies:
        assert [each.id for each in (await anext(lobbies)).lobby.tables] == [table.id]
    tries = [each for each in exchanges if each.method == "PlayComputer"]
    assert isinstance(tries[0].outcome, tienlen.UnavailableError)
    assert tries[-1].outcome.table == table
    assert [state.value for state in states] == ["connected", "reconnecting", "connected"]


async def test_a_move_whose_reply_is_lost_is_acknowledged_by_its_repeat(guest, relay):
    clients = await guest(address=relay.address), await guest(address=relay.address)
    client, table = await to_move(await dealt(*clients), clients)
    lowest = tienlen.format_cards([table.view.must_include])
    async with aclosing((await guest()).watch_table(code=table.code)) as updates:
        await anext(updates)
        relay.hold_replies()
        moving = asyncio.create_task(client.move(table, lowest))
        while not (event := await next_event(updates)).HasField("move_made"):
            pass
    relay.cut()
    assert await moving == event.number


async def test_a_broken_stream_resumes_with_every_event_once(guest, relay):
    lan, minh = await guest(address=relay.address), await guest()
    table_id = await seated(lan, minh)
    async with aclosing(lan.watch_table(table_id)) as updates:
        numbers = [(await anext(updates)).snapshot.number]
        relay.hold_replies()
        for emote in (EMOTE_HELLO, EMOTE_OOPS, EMOTE_WOW):
            await minh.send_emote(table_id, emote)
        relay.cut()
        async for update in updates:
            assert not update.HasField("snapshot")
            numbers += [update.event.number] if update.HasField("event") else []
            if update.event.emote_sent.emote == EMOTE_WOW:
                break
    assert len(numbers) >= 4
    assert numbers == list(range(numbers[0], numbers[-1] + 1))


async def test_a_dead_replica_is_left_for_another(guest, replicas):
    relays, target = replicas
    lan = await guest(address=target)
    table = await lan.play_computer()
    async with aclosing(lan.watch_table(table.id)) as updates:
        await anext(updates)
        next(each for each in relays if each.is_in_use).die()
        await lan.send_emote(table.id, EMOTE_WOW)
        assert await next_emotes(updates, 1) == [EMOTE_WOW]


async def test_a_call_that_times_out_takes_the_streams_to_another_replica(guest, replicas):
    relays, target = replicas
    exchanges, patience = [], replace(UNHURRIED, timeout=1)
    lan = await guest(address=target, patience=patience, on_exchange=exchanges.append)
    table = await lan.play_computer()
    async with aclosing(lan.watch_table(table.id)) as updates:
        await anext(updates)
        heard = asyncio.create_task(next_emotes(updates, 2))
        next(each for each in relays if each.is_in_use).hold_replies()
        await lan.send_emote(table.id, EMOTE_WOW)
        await lan.send_emote(table.id, EMOTE_OOPS)
        assert await heard == [EMOTE_WOW, EMOTE_OOPS]
    assert any("did not answer in time" in str(each.outcome) for each in exchanges)


async def test_a_lobby_that_is_slow_but_alive_keeps_its_client(stack, guest, relay):
    connections_at_timeout, stayed = [], asyncio.Event()

    def hear(exchange):
        if exchange.method == "PlayComputer" and "in time" in str(exchange.outcome):
            if relay.connections_made in connections_at_timeout:
                stayed.set()
            connections_at_timeout.append(relay.connections_made)

    patience = replace(UNHURRIED, timeout=0.7)
    client = await guest(address=relay.address, patience=patience, on_exchange=hear)
    stack.engine.process.send_signal(signal.SIGSTOP)
    try:
        opening = asyncio.create_task(client.play_computer(seats=3))
        await asyncio.wait_for(stayed.wait(), 60)
    finally:
        stack.engine.process.send_signal(signal.SIGCONT)
    assert len((await opening).seats) == 3


async def test_a_call_is_given_longer_until_it_can_finish(guest):
    exchanges, patience = [], replace(UNHURRIED, timeout=0.001)
    client = await guest(patience=patience, on_exchange=exchanges.append)
    assert len((await client.play_computer(seats=3)).seats) == 3
    assert any("in time" in str(each.outcome) for each in exchanges)


async def test_missed_heartbeats_take_a_stream_to_another_replica(guest, replicas):
    relays, target = replicas
    exchanges = []
    lan, minh = await guest(address=target, on_exchange=exchanges.append), await guest()
    table_id = await seated(lan, minh)
    async with aclosing(lan.watch_table(table_id)) as updates:
        await anext(updates)
        next(each for each in relays if each.is_in_use).hold_replies()
        await minh.send_emote(table_id, EMOTE_WOW)
        assert await next_emotes(updates, 1) == [EMOTE_WOW]
    assert any("fell silent" in str(each.outcome) for each in exchanges)


async def test_patience_runs_out_for_calls_and_streams(guest, relay):
    client = await guest(address=relay.address, patience=replace(UNHURRIED, total=3))
    async with aclosing(client.watch_lobby()) as lobbies:
        await anext(lobbies)
        relay.die()

        async def read_on():
            async for _ in lobbies:
                pass

        outcomes = await asyncio.gather(read_on(), client.profile(), return_exceptions=True)
    assert [type(each) for each in outcomes] == [tienlen.UnavailableError] * 2
    assert client.state is ConnectionState.DISCONNECTED


async def test_cancelling_a_reader_stops_it_and_spares_the_client(guest):
    client = await guest()
    waiting = asyncio.create_task(client.wait_for_challenge())
    assert await client.profile() == client.player
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
    assert await client.profile() == client.player
