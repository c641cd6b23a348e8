import asyncio

import pytest
from playwright.async_api import expect

from tests.android.player import kotlin_player
from tests.web.opponents import meanwhile, table_where
from tienlen import parse_deal
from tienlen.v1.table_pb2 import EMOTE_WOW

pytestmark = pytest.mark.system


@pytest.mark.timeout(600)
async def test_four_people_play_in_four_tabs_of_one_browser(open_tab):
    host = await open_tab(viewport={"width": 360, "height": 640})
    await host.go_online("An")
    invitation = await host.open_private_table("No clock")
    await expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    await host.assert_accessible()

    tabs = [host]
    # The last guest was sent the address bar, not the invitation.
    for name, url in [("Bình", invitation), ("Châu", invitation), ("Dũng", host.page.url)]:
        tabs.append(await open_tab(url, beside=host))
        await tabs[-1].join_as(name)
    for tab in tabs:
        await tab.page.bring_to_front()
        await tab.button("Ready").click()
    hands = [await tab.held() for tab in tabs]
    assert len({card for hand in hands for card in hand}) == 52

    await tabs[2].page.reload()
    assert await tabs[2].held() == hands[2]

    results = await asyncio.gather(*(tab.play_to_end() for tab in tabs))
    assert results == [results[0]] * 4
    for tab in tabs:
        await tab.sees("This deal was verified")

    returning = await open_tab(beside=host)
    await expect(returning.link("An")).to_be_visible()


@pytest.fixture
def kotlin(lobby):
    with kotlin_player(lobby.address, "Minh Android") as player:
        yield player


@pytest.mark.timeout(1200)  # The fixture may have to build the Kotlin player first.
async def test_a_browser_challenges_the_kotlin_player_and_both_see_one_result(kotlin, open_tab):
    tab = await open_tab()
    await tab.go_online("Linh")
    await expect(tab.page.get_by_role("listitem").filter(has_text="Minh")).to_contain_text(
        "1000? · Android"
    )
    await tab.challenge("Minh Android")
    await tab.button("Ready").click()
    assert len(await tab.held()) == 17
    await expect(tab.button("Hint")).to_have_count(0)

    shown = await tab.play_to_end()
    theirs = await asyncio.to_thread(kotlin.result)
    assert shown == (theirs.places, theirs.points)
    assert theirs.table_id in tab.page.url
    await tab.sees("This deal was verified")


async def test_a_seat_lost_to_the_clock_is_taken_back(open_tab, bot, site):
    host = await bot("Nhanh")
    table = await host.create_private_table(seats=3, turn_time=5)
    tab = await open_tab(f"{site}#/join/{table.code}")
    await tab.join_as("Chậm")
    third = await bot("Ba")
    await third.join_private_table(table.code)

    # Once the seat is lost, the others stop, so that the hand cannot end under the test.
    async def unhurried(now, moves):
        if now.seats[1].absence:
            await asyncio.Future()
        return moves[-1] if now.view.state.HasField("to_beat") else moves[0]

    async with meanwhile(asyncio.gather(*(one.play(table.id, unhurried) for one in (host, third)))):
        await tab.button("Ready").click()
        await expect(tab.page.locator(".seat.bottom").get_by_role("timer")).to_be_visible()
        await tab.sees("Your time ran out, so a move was made for you.")
        await tab.sees("You missed three turns in a row")
        await tab.button("Take my seat back").click()
        await expect(tab.button("Pass")).to_be_visible()
        assert not (await host.table(table.id)).seats[1].absence


async def test_emotes_disconnection_and_leaving_show_at_the_table(open_tab, bot, site):
    other = await bot("Vy")
    table = await other.create_private_table(seats=2)
    tab = await open_tab(f"{site}#/join/{table.code.lower()}")
    await tab.join_as("Tâm")
    await tab.button("Ready").click()
    async with meanwhile(other.play(table.id, lambda *_: asyncio.Future())):
        await tab.held()
        await other.send_emote(table.id, EMOTE_WOW)
        await expect(tab.page.locator(".seat.top .bubble")).to_have_text("Wow!")
        await tab.button("Say something").click()
        await tab.button("Hello!").click()
        await expect(tab.page.get_by_role("log")).to_contain_text("Tâm: Hello!")
    await expect(tab.page.locator(".seat.top")).to_contain_text("Disconnected")

    await tab.from_menu("Leave table")
    await tab.sees("Play the computer")
    ended = await table_where(other, table.id, lambda now: now.HasField("last_hand"))
    assert ended.last_hand.record.result.forfeit_seat == 1


async def test_a_spectator_sees_no_hand_and_a_cut_is_announced(open_tab, bot, site):
    first, second = await bot("Đông"), await bot("Tây")
    deal = parse_deal(["5H 2S", "4S 4C 4D 4H 9D"], leader=0)
    table = await first.create_private_table(seats=2, set_deals=[deal])
    await second.join_private_table(table.code)
    tab = await open_tab(f"{site}#/join/{table.code}")
    await tab.page.get_by_label("Only watch").check()
    await tab.join_as("Xem")

    for one in (first, second):
        await one.ready(table)
    for one, cards in [(first, "2S"), (second, "4S 4C 4D 4H")]:
        await one.move(await one.table(table.id), cards)

    await expect(tab.page.locator(".cut")).to_contain_text("Chặt!")
    await expect(tab.page.get_by_role("log")).to_contain_text("cuts with")
    await tab.sees("You are watching")
    await expect(tab.page.locator(".backs")).to_have_count(2)
    await expect(tab.page.locator(".hand")).to_have_count(0)
