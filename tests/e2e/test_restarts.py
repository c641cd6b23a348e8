"""The lobby's process ends in the middle of a hand."""

import asyncio
from contextlib import aclosing

import pytest

import tienlen
from tests.sdk.players import UNHURRIED, dealt, longest, play_out, to_move
from tienlen.v1.table_service_pb2 import MakeMoveResponse, WatchTableResponse
from tienlen_wire import verify_record


async def start_again(lobby):
    await asyncio.to_thread(lobby.start().wait_ready)


async def test_after_kill_9_the_hand_goes_on_and_a_pass_still_locks(stack, guest):
    clients = [await guest(name) for name in ("Lan", "Minh", "Đức")]
    table_id = await dealt(*clients)
    opener, table = await to_move(table_id, clients)
    lowest = tienlen.parse_move(tienlen.format_cards([table.view.must_include]))
    await opener.move(table, lowest)
    passer, table = await to_move(table_id, clients)
    await passer.move(table, "pass")

    stack.lobby.kill()
    await start_again(stack.lobby)

    async with tienlen.Client(stack.lobby.address, patience=UNHURRIED) as returned:
        await returned.restore_session(passer.save_session())
        async with aclosing(returned.watch_table(table_id)) as updates:
            now = (await anext(updates)).snapshot.table
        assert now.view.cards == table.view.cards
        assert now.view.state.seats[now.my_seat].locked_out
        assert now.view.state.to_beat.move == lowest
        with pytest.raises(tienlen.IllegalMoveError) as raised:
            await returned.move(now, tienlen.format_cards(now.view.cards[-1:]))
        assert raised.value.reason == "LOCKED_OUT"

    [hand] = await play_out(table_id, clients)
    verify_record(hand.record)
    assert [made.move for made in hand.record.moves[:2]] == [lowest, tienlen.parse_move("pass")]


@pytest.mark.parametrize("how", ["kill", "stop"])
async def test_players_carry_on_through_a_restart_without_noticing(stack, guest, how):
    heard = [], []
    clients = [await guest(on_exchange=each.append) for each in heard]
    table_id = await dealt(*clients)
    mid_hand, gone = asyncio.Event(), asyncio.Event()

    async def strategy(table, moves):
        if len(table.view.state.moves) == 3:
            mid_hand.set()
        # The moves between race with the signal, but the hand cannot end before it.
        if len(table.view.state.moves) >= 8:
            await gone.wait()
        return moves[0] if len(table.view.state.moves) < 8 else longest(table, moves)

    playing = asyncio.create_task(play_out(table_id, clients, strategy))
    await mid_hand.wait()
    status = await asyncio.to_thread(getattr(stack.lobby, how))
    gone.set()
    await start_again(stack.lobby)
    [hand] = await playing

    assert (status == 0) == (how == "stop")
    verify_record(hand.record)
    acknowledged = {
        each.outcome.event_number: each.request.move
        for each in heard[0] + heard[1]
        if isinstance(each.outcome, MakeMoveResponse)
    }
    in_order = [acknowledged[number] for number in sorted(acknowledged)]
    assert [made.move for made in hand.record.moves] == in_order
    for exchanges in heard:
        outcomes = [each.outcome for each in exchanges]
        assert any(isinstance(each, tienlen.UnavailableError) for each in outcomes)
        first, *rest = (each for each in outcomes if isinstance(each, WatchTableResponse))
        numbers = [each.event.number for each in rest if each.HasField("event")]
        assert numbers == list(range(first.snapshot.number + 1, numbers[-1] + 1))
