"""Each call, against a real lobby."""

import asyncio
import math
from contextlib import aclosing

import pytest

import tienlen
from tests.sdk.players import UNHURRIED, dealt, longest, next_event, play_out, seated, to_move
from tienlen.v1 import lobby_pb2, table_pb2
from tienlen.v1.ai_pb2 import AI_LEVEL_EASY
from tienlen.v1.player_pb2 import PLATFORM_BOT
from tienlen.v1.rules_pb2 import RULE_PRESET_SOUTHERN, Rules


async def test_a_saved_session_brings_the_same_player_back(stack, guest):
    first = await guest("  Đức ")
    assert first.player.name == "Đức"
    await first.rename("Minh")
    async with tienlen.Client(stack.lobby.address, patience=UNHURRIED) as second:
        assert await second.restore_session(first.save_session() + "\n") == first.player
        assert (await second.profile()).name == "Minh"


async def test_a_guest_links_an_identity_and_comes_back_by_it(stack, guest, issuer):
    first = await guest()
    guest_id = first.player.id
    await first.sign_in_with_oidc(issuer.token("lan"), link=True)
    assert (await first.profile()).id == guest_id
    async with tienlen.Client(stack.lobby.address, patience=UNHURRIED) as second:
        assert (await second.sign_in_with_oidc(issuer.token("lan"))).id == guest_id
        other = await second.sign_in_with_oidc(issuer.token("minh"), name="Minh")
        assert await second.profile() == other != first.player


async def test_a_deleted_account_ends_every_session(stack, guest):
    first = await guest()
    saved = first.save_session()
    await first.delete_account()
    with pytest.raises(tienlen.SignInError, match="Sign in first"):
        await first.profile()
    with pytest.raises(tienlen.SignInError) as raised:
        await first.restore_session(saved)
    assert raised.value.reason == "SESSION_EXPIRED"


async def test_lists_run_on_over_pages(guest):
    client = await guest()
    others = {(await guest()).player.id for _ in range(5)}
    for player_id in others:
        await client.block(player_id)
    await client.unblock(others.pop())
    listed = [player.id async for player in client.blocked_players(page_size=3)]
    assert sorted(listed) == sorted(others)


async def test_a_watcher_is_found_online(guest):
    watcher, searcher = await guest.online("Trương Vĩnh Ký"), await guest()
    [found] = [each async for each in searcher.online_players("truong vinh")]
    assert (found.player.id, found.platform) == (watcher.player.id, PLATFORM_BOT)


async def test_a_challenge_can_be_declined_or_cancelled(guest):
    lan, minh = await guest.online("Lan"), await guest.online("Minh")
    sent = await lan.challenge(minh.player.id, rules=Rules(preset=RULE_PRESET_SOUTHERN))
    answer = asyncio.create_task(lan.wait_for_answer(sent))
    received = await minh.wait_for_challenge()
    assert received.rules.cuts_pay
    await minh.decline_challenge(received.id)
    assert (await answer).status == lobby_pb2.CHALLENGE_STATUS_DECLINED

    again = await lan.challenge(minh.player.id)
    assert (await lan.cancel_challenge(again.id)).status == lobby_pb2.CHALLENGE_STATUS_CANCELLED


async def test_a_ticket_can_be_given_up(guest):
    client = await guest.online("Lan")
    assert await client.leave_quick_match() is None
    ticket = await client.join_quick_match(seats=4)
    left = await client.leave_quick_match()
    assert (left.id, left.status) == (ticket.id, lobby_pb2.TICKET_STATUS_CANCELLED)


async def test_a_rated_hand_reaches_the_lists_and_the_history(guest):
    lan, minh, stranger = await guest.online("Lan"), await guest.online("Minh"), await guest()
    table_id = (await minh.accept_challenge((await lan.challenge(minh.player.id)).id)).table_id
    assert table_id in [table.id async for table in stranger.live_tables()]
    entropy = [await client.ready(await client.table(table_id)) for client in (lan, minh)]
    assert 0 < lan.seconds_left(await lan.table(table_id)) <= 30
    await minh.resign(table_id)

    [hand] = [each async for each in lan.history()]
    assert sorted(hand.record.shuffle.entropy) == sorted(entropy)
    assert [len(each) for each in set(entropy)] == [32, 32]
    assert await stranger.export_hand(table_id, 1) == hand
    assert len((await stranger.replay_hand(table_id, 1)).positions) == 2
    ranked = [entry.player.id async for entry in stranger.leaderboard()]
    assert ranked.index(lan.player.id) < ranked.index(minh.player.id)


async def test_the_host_fills_and_opens_a_seat(guest):
    host = await guest()
    table = await host.create_private_table(seats=3, turn_time=7.5)
    assert table.turn_time.ToMilliseconds() == 7500
    await host.change_seat(table.id, 2, AI_LEVEL_EASY)
    assert (await host.table(code=table.code)).seats[2].computer == AI_LEVEL_EASY
    await host.change_seat(table.id, 2, None)
    assert (await host.table(table.id)).seats[2].WhichOneof("occupant") is None


async def test_a_move_is_checked_hinted_and_made_as_text(guest):
    clients = await guest(), await guest()
    client, table = await to_move(await dealt(*clients), clients)
    assert client.seconds_left(table) is None
    assert (await client.hint(table))[0] in await client.legal_moves(table)
    lowest = tienlen.format_cards([table.view.must_include]).lower()
    assert await client.move(table, lowest, validate_only=True) == 0
    assert await client.move(table, lowest) > 0
    for late in (client.move(table, lowest), client.legal_moves(table)):
        with pytest.raises(tienlen.StaleTurnError):
            await late


async def test_refusals_arrive_as_their_kind_with_their_reason(guest):
    clients = await guest(), await guest()
    client, table = await to_move(await dealt(*clients), clients)
    for call, kind, reason in [
        (client.move(table, "pass"), tienlen.IllegalMoveError, "CANNOT_PASS_ON_LEAD"),
        (client.rename(" "), tienlen.InvalidRequestError, "INVALID_NAME"),
        (client.play_computer(seats=5), tienlen.InvalidRequestError, "INVALID_REQUEST"),
        (client.play_computer(computer_pace=math.nan), ValueError, "INVALID_REQUEST"),
        (client.export_hand(table.id, 1), tienlen.NotFoundError, "HAND_NOT_FOUND"),
        (anext(client.watch_table("none")), tienlen.NotFoundError, "TABLE_NOT_FOUND"),
        (client.create_private_table(), tienlen.RefusedError, "ALREADY_AT_TABLE"),
        (client.sign_in_with_oidc("a.b.c"), tienlen.SignInError, "TOKEN_INVALID"),
    ]:
        with pytest.raises(kind) as raised:
            await call
        assert raised.value.reason == reason
    assert await client.table(table.id) == table


async def test_a_lasting_limit_is_raised_and_not_waited_out(guest):
    client = await guest()
    for _ in range((await client.server_info()).limits.max_computer_tables):
        await client.play_computer()
    with pytest.raises(tienlen.LimitError) as raised:
        await client.play_computer()
    assert raised.value.reason == "LIMIT_REACHED"


async def test_a_spectator_watches_by_code_and_cannot_play(guest):
    lan, minh, spectator = await guest.online("Lan"), await guest.online("Minh"), await guest()
    table = await lan.table(await seated(lan, minh))
    async with aclosing(spectator.watch_table(code=table.code)) as updates:
        assert not (await anext(updates)).snapshot.table.HasField("my_seat")
        await minh.send_emote(table.id, table_pb2.EMOTE_HELLO)
        assert (await next_event(updates)).emote_sent.emote == table_pb2.EMOTE_HELLO
    for client in (lan, minh):
        await client.leave_table(table.id)

    table_id = (await minh.accept_challenge((await lan.challenge(minh.player.id)).id)).table_id
    with pytest.raises(tienlen.RefusedError, match="no seat"):
        await spectator.play(table_id, longest)


async def test_play_returns_when_the_table_closes(guest):
    lan, minh = await guest.online("Lan"), await guest.online("Minh")
    table_id = (await minh.accept_challenge((await lan.challenge(minh.player.id)).id)).table_id

    async def walk_away(table, moves):
        await minh.leave_table(table_id)
        return moves[0]

    stayed, _ = await asyncio.gather(
        lan.play(table_id, lambda _, moves: moves[0], hands=None),
        minh.play(table_id, walk_away, hands=None),
    )
    assert [hand.record.result.HasField("forfeit_seat") for hand in stayed] == [True]


async def test_a_strategy_that_breaks_the_rules_is_told(guest):
    client = await guest()
    table = await client.play_computer(seats=2, computer_pace=0)
    with pytest.raises(tienlen.IllegalMoveError):
        await client.play(table.id, lambda *_: "3s 3s")
    [hand] = await play_out(table.id, [client])
    assert hand.hand_number == 1
