"""A tap does what the player meant, and Back does what they expect."""

import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import Error, expect

from tests.web.opponents import table_where
from tests.web.tab import PHONE, centre_now

pytestmark = pytest.mark.system


async def double_tap(tab, control, then):
    """Taps `control`, and then the place of `then`. Gives what each tap reached, or None.

    The page's clock is held, so that the taps are 300 ms apart however slow this machine is.
    """
    place = await tab.centre_of(control)
    await tab.page.evaluate(
        """() => {
            const reached = (window.reached = []);
            const nameOf = (target) => target.closest("a, .button, label")?.innerText;
            addEventListener("click", ({ target }) => reached.push(nameOf(target)), true);
        }"""
    )
    await tab.stop_the_clock()
    await tab.page.touchscreen.tap(*place)
    await tab.page.clock.run_for(300)
    await asyncio.sleep(1)  # For the server to answer, and the page to change under the finger.
    await tab.page.touchscreen.tap(*await centre_now(then))
    await tab.page.wait_for_function("() => reached.length === 2", polling=50)
    await tab.page.clock.resume()
    return await tab.page.evaluate("reached")


@pytest.fixture
async def phone(open_tab, site):
    tab = await open_tab(**PHONE)
    await tab.page.clock.install()
    await tab.page.reload()
    return tab


async def test_a_double_tap_on_pass_passes_once(phone, deal_to):
    # The computer leads again at once, so the second tap finds another play to pass on.
    client = await deal_to(phone, "3S 2H", "5C 7D 9H JS KC", leader=1)
    assert await double_tap(phone, phone.button("Pass"), phone.button("Pass")) == ["Pass", None]
    await expect(phone.button("Pass")).to_be_enabled()
    moves = (await client.table(phone.table_id())).view.state.moves
    assert [made.seat for made in moves] == [1, 0, 1]


async def test_a_double_tap_on_deal_or_next_hand_does_that_alone(phone):
    await phone.button("Customise").tap()
    await phone.choose("2")
    back = phone.link("Back to the lobby")
    assert await double_tap(phone, phone.button("Deal"), back) == ["Deal", None]
    await phone.held()
    await phone.from_menu("Resign")
    assert await double_tap(phone, phone.button("Next hand"), back) == ["Next hand", None]
    await expect(phone.page.get_by_role("heading", level=1)).to_contain_text("Hand 2")
    await back.tap()
    await expect(phone.link("Resume")).to_have_count(1)


async def test_on_a_slow_link_a_second_button_opens_no_second_table(open_tab):
    tab, answering = await open_tab(service_workers="block"), asyncio.Event()

    async def hold(route):
        await answering.wait()
        with suppress(Error):  # The page may have given up this attempt, and sent it again.
            await route.continue_()

    await tab.page.route("**/PlayComputer", hold)
    await tab.button("Play the computer").click()
    await tab.play_computer()
    answering.set()
    await tab.held()
    await tab.link("Back to the lobby").click()
    await expect(tab.link("Resume")).to_have_count(1)


async def test_a_control_that_has_just_appeared_lets_a_tap_through(open_tab, bot):
    tab, rival = await open_tab(), await bot("Bất Ngờ")
    await tab.go_online("Mải Mê")
    at_first = """new Promise((resolve) => new MutationObserver(() => {
        const button = document.querySelector(".toast .primary");
        if (button) resolve(getComputedStyle(button).pointerEvents);
    }).observe(document.body, { childList: true, subtree: true }))"""
    await tab.page.evaluate(f"void (window.atFirst = {at_first})")
    await rival.challenge((await (await bot(tab)).profile()).id)
    assert await tab.page.evaluate("atFirst") == "none"
    await tab.button("Decline").click()


@pytest.mark.parametrize("action", ["Resign", "Leave table"])
async def test_back_closes_a_confirmation_and_then_leaves_the_page(open_tab, bot, action):
    tab = await open_tab()
    await tab.play_computer("2")
    held, table_id = await tab.held(), tab.table_id()
    await tab.button("Table menu").click()
    await tab.button(action).click()
    await expect(tab.page.get_by_role("dialog", name=action)).to_be_visible()

    await tab.page.evaluate("history.back()")
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)
    assert await tab.held() == held
    await tab.page.evaluate("history.back()")
    await expect(tab.link("Resume")).to_be_visible()
    assert not (await (await bot(tab)).table(table_id)).HasField("last_hand")


async def test_a_dialog_that_was_closed_costs_no_press_of_back(open_tab):
    tab = await open_tab()
    await tab.play_computer("2")
    await tab.button("Table menu").click()
    await tab.button("Close").click()
    await tab.page.evaluate("history.back()")
    await expect(tab.link("Resume")).to_be_visible()


async def test_a_confirmation_dies_with_its_hand_and_with_its_page(open_tab, bot, site):
    other, tab = await bot("Bỏ"), await open_tab()
    table = await other.create_private_table(seats=2)
    await tab.sit_at(site, table, "Do Dự")
    await other.ready(table)
    await tab.button("Ready").click()
    await tab.held()
    await tab.button("Table menu").click()
    await tab.button("Resign").click()
    await other.resign(table.id)
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)

    await tab.button("Leave table").click()
    await tab.page.goto(f"{site}#/rules")
    await tab.sees("Cutting twos")
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)
    await table_where(other, table.id, lambda now: now.seats[1].player.name == "Do Dự")


async def test_back_after_deleting_an_account_shows_none_of_its_pages(open_tab, site):
    tab = await open_tab()
    await tab.go_online("Ra Đi")
    await tab.link("History").click()
    await tab.link("Ra Đi").click()
    await tab.button("Delete account").click()
    await tab.confirm("Delete account")
    await tab.sees("Go online")
    await expect(tab.page).to_have_url(f"{site}#/")

    moved = "new Promise((done) => { addEventListener('hashchange', done); history.back(); })"
    await tab.page.evaluate(f"{moved}.then(() => 0)")
    await expect(tab.page).to_have_url(f"{site}#/")
    await tab.sees("Go online")
    assert await tab.page.evaluate("localStorage['tienlen.guests']") == "[]"
