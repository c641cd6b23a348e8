"""Gestures, the automatic pass, and catching up on a trick."""

import pytest
from playwright.async_api import expect

from tests.web.opponents import longest_play, table_where
from tests.web.tab import PHONE
from tienlen.v1.game_pb2 import MOVER_PERSON

pytestmark = pytest.mark.system


async def stroke(tab, *points):
    """One finger, through these points."""
    chromium = await tab.page.context.new_cdp_session(tab.page)

    async def touch(kind, *at):
        fingers = [{"x": x, "y": y} for x, y in at]
        await chromium.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    await touch("touchStart", points[0])
    for point in points[1:]:
        await touch("touchMove", point)
    await touch("touchEnd")


async def assert_selected(tab, cards):
    selected = tab.page.locator('.hand [aria-pressed="true"]')
    await expect(selected).to_have_count(len(cards))
    assert await selected.evaluate_all("(all) => all.map((card) => card.dataset.card)") == cards


async def test_a_drag_selects_or_unselects_the_cards_that_it_crosses(open_tab):
    tab = await open_tab(**PHONE)
    await tab.play_computer("2")
    held = await tab.held()
    at = [await tab.centre_of(tab.card(card)) for card in held[:6]]
    await stroke(tab, at[1], at[2], at[5], at[4])
    await assert_selected(tab, held[1:5])
    await stroke(tab, at[4], at[3])
    await assert_selected(tab, held[1:3])
    await tab.card(held[0]).tap()
    await assert_selected(tab, held[:3])


async def test_a_swipe_up_plays_only_a_legal_selection(open_tab, deal_to):
    tab = await open_tab(**PHONE)
    await deal_to(tab, "3S 4C 5D 9H KS", "6C 8D JH", leader=0)

    async def swipe_up(card):
        x, y = await tab.centre_of(tab.card(card))
        await stroke(tab, (x, y), (x, y - 30), (x + 5, y - 90))

    await tab.card("3S").tap()
    await swipe_up("KS")
    await tab.sees("Those cards do not make a play.")
    await assert_selected(tab, ["3S", "KS"])
    for card in ("3S", "KS", "4C", "5D"):
        await tab.card(card).tap()
    await swipe_up("3S")
    await expect(tab.page.locator(".hand button")).to_have_count(2)
    assert await tab.held() == ["9H", "KS"]


async def test_the_automatic_pass_is_off_until_asked_for_and_then_waits(open_tab, deal_to):
    tab = await open_tab()
    await tab.page.clock.install()
    await tab.page.reload()
    client = await deal_to(tab, "3S 4C", "6C 8D 10H QS", leader=1)
    turn = (await client.table(tab.table_id())).turn
    await tab.page.clock.run_for(6000)
    await tab.sees("Nothing you hold beats that. Pass.")

    await tab.button("Table menu").click()
    setting = tab.page.get_by_label("Pass for me")
    await setting.click(trial=True)
    await tab.stop_the_clock()
    await setting.evaluate("(box) => box.click()")
    await tab.page.clock.run_for(900)
    await tab.sees("Passing for you")
    assert (await client.table(tab.table_id())).turn == turn
    await tab.page.clock.resume()
    table = await table_where(client, tab.table_id(), lambda now: now.turn > turn)
    mine = [made for made in table.view.state.moves if made.seat == 0][-1]
    assert (mine.move.WhichOneof("action"), mine.made_by) == ("pass_turn", MOVER_PERSON)


async def test_the_whole_trick_can_be_seen(open_tab, bot, site):
    people = [await bot("Một"), await bot("Hai"), await bot("Ba")]
    table = await people[0].create_private_table(seats=3)
    for person in people:
        await person.join_private_table(table.code)
        await person.ready(table)
    first = (await people[0].table(table.id)).view.state.turn_seat
    leader, follower = people[first], people[(first + 1) % 3]
    now = await leader.table(table.id)
    lead = longest_play(now, await leader.legal_moves(now))
    await leader.move(now, lead)
    await follower.move(await follower.table(table.id), "pass")

    tab = await open_tab(**PHONE)
    await tab.sit_at(site, table, "Đến Sau")
    await tab.page.get_by_title("This trick").tap()
    names = [(await person.profile()).name for person in (leader, follower)]
    rows = tab.page.get_by_role("dialog", name="This trick").get_by_role("listitem")
    await expect(rows).to_contain_text([names[0], f"{names[1]}Passed"])
    await expect(rows.first.locator(".chips > span")).to_have_count(len(lead.play.cards))
    await tab.assert_accessible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_cards_move_unless_motion_is_reduced(open_tab, motion):
    noting = """window.moved = new Set();
        addEventListener("animationstart", (event) => moved.add(event.animationName));"""
    tab = await open_tab(script=noting, reduced_motion=motion)
    await tab.play_computer("2")
    await tab.play_to_end()
    moved = set(await tab.page.evaluate("[...moved]")) & {"dealt", "dealt-away", "throw"}
    assert len(moved) == (0 if motion == "reduce" else 3)
