"""Each way to a table, played to the end on real processes and replayed by the rules."""

import asyncio

import pytest

from tests.sdk.players import play_out, seated
from tienlen.v1.ai_pb2 import AI_LEVEL_EASY
from tienlen.v1.game_pb2 import MOVER_COMPUTER, MOVER_PERSON
from tienlen.v1.rules_pb2 import RULE_PRESET_SOUTHERN, Rules
from tienlen_wire import verify_record


def movers(hand):
    """Who moved for each seat, in a hand that the rules accept."""
    verify_record(hand.record)
    return [
        {made.made_by for made in hand.record.moves if made.seat == seat}
        for seat in range(len(hand.participants))
    ]


@pytest.mark.parametrize("seats", [2, 4])
async def test_a_hand_against_the_computer(guest, seats):
    client = await guest()
    table = await client.play_computer(seats=seats, computer_pace=0)
    [hand] = await play_out(table.id, [client])
    assert hand.record.commitment == table.commitment
    assert movers(hand) == [{MOVER_PERSON}] + [{MOVER_COMPUTER}] * (seats - 1)


async def test_two_successive_hands_through_a_challenge(guest):
    lan, minh = await guest.online("Lan"), await guest.online("Minh")
    answer = asyncio.create_task(lan.wait_for_answer(await lan.challenge(minh.player.id)))
    table_id = (await minh.accept_challenge((await minh.wait_for_challenge()).id)).table_id
    assert (await answer).table_id == table_id

    first, second = await play_out(table_id, [lan, minh], hands=2)
    assert movers(first) == movers(second) == [{MOVER_PERSON}] * 2
    assert second.record.moves[0].seat == first.record.result.places[0]
    totals = [first.record.result.points[i] + second.record.result.points[i] for i in (0, 1)]
    assert [seat.score for seat in (await lan.table(table_id)).seats] == totals
    assert (await minh.profile()).two_seat_rating.hands == 2


async def test_a_quick_match_between_two_people(guest):
    clients = await guest("Lan"), await guest("Minh")
    ours, theirs = await asyncio.gather(*(client.find_match() for client in clients))
    assert ours.table_id == theirs.table_id != ""
    [hand] = await play_out(ours.table_id, clients)
    assert hand.rated
    assert movers(hand) == [{MOVER_PERSON}] * 2


async def test_a_quick_match_that_computers_fill(guest):
    client = await guest()
    table = await client.table((await client.find_match(seats=4, allow_computers=True)).table_id)
    assert sum(seat.HasField("computer") for seat in table.seats) == 3
    assert not table.rated


async def test_a_private_table_with_a_computer_and_the_hosts_rules(guest):
    clients = await guest("Lan"), await guest("Minh")
    rules = Rules(preset=RULE_PRESET_SOUTHERN, instant_wins=False)
    table_id = await seated(
        *clients, seats=3, rules=rules, computers=[AI_LEVEL_EASY], computer_pace=0
    )
    [hand] = await play_out(table_id, clients)
    assert hand.record.rules.cuts_pay
    assert movers(hand) == [{MOVER_PERSON}, {MOVER_PERSON}, {MOVER_COMPUTER}]
