import asyncio
import signal

import pytest
from playwright.async_api import expect

from tests.web.opponents import table_where
from tests.web.tab import another_page

pytestmark = pytest.mark.system


async def mid_hand(open_tab, **options):
    """A tab whose player has moved once, and is to move again."""
    tab = await open_tab(**options)
    await tab.play_computer("2")
    await tab.click_move(await tab.next_move())
    return tab, await tab.next_move()


async def test_a_reload_returns_to_the_same_hand(open_tab):
    tab, move = await mid_hand(open_tab)
    held = await tab.held()
    await tab.page.reload()
    assert await tab.held() == held
    await tab.click_move(move)
    await tab.play_to_end()
    await tab.sees("This deal was verified")


async def test_a_move_made_while_the_lobby_restarts_is_played(open_tab, lobby):
    tab, move = await mid_hand(open_tab, outage=True)
    for card in move:
        await tab.card(card).click()
    button = tab.button("Play" if move else "Pass")
    await expect(button).to_be_enabled()

    await asyncio.to_thread(lobby.stop, signal.SIGKILL)
    try:
        await tab.sees("Connection lost")
        await button.click()
    finally:
        await asyncio.to_thread(lobby.start().wait_ready)

    await tab.play_to_end()
    await tab.sees("This deal was verified")
    await expect(tab.page.get_by_role("alert")).to_be_empty()


async def test_a_page_in_the_back_forward_cache_drops_its_stream_and_resumes(open_tab, bot, site):
    host = await bot("Hà")
    table = await host.create_private_table(seats=2)
    tab = await open_tab(f"{site}#/join/{table.code}")
    await tab.join_as("Khoa")
    await table_where(host, table.id, lambda now: not now.seats[1].disconnected)
    await tab.page.evaluate("window.neverReloaded = true")

    # Playwright loses track of a page that comes back from the cache, so speak to Chromium itself.
    chromium = await tab.page.context.new_cdp_session(tab.page)
    await tab.page.route("**/elsewhere", another_page)
    await tab.page.goto(f"{site}elsewhere")
    await table_where(host, table.id, lambda now: now.seats[1].disconnected)
    await host.rename("Hà Mới")
    await tab.page.evaluate("setTimeout(() => history.back())")

    await table_where(host, table.id, lambda now: not now.seats[1].disconnected)
    caught_up = """new Promise(function look(resolve) {
        if (document.body.innerText.includes("Hà Mới")) resolve(window.neverReloaded);
        else setTimeout(look, 50, resolve);
    })"""
    seen = await chromium.send("Runtime.evaluate", {"expression": caught_up, "awaitPromise": True})
    assert seen["result"].get("value") is True


async def test_a_sign_in_that_the_server_has_forgotten_starts_afresh(open_tab):
    tab = await open_tab()
    await tab.go_online("Quên")
    await tab.page.evaluate(
        """() => {
            const guest = { ...JSON.parse(sessionStorage["tienlen.guest"]), refreshToken: "old" };
            sessionStorage["tienlen.guest"] = JSON.stringify(guest);
            localStorage["tienlen.guests"] = JSON.stringify([guest]);
        }"""
    )
    await tab.page.reload()
    await tab.sees("Quên is no longer signed in on this browser.")
    await expect(tab.page.get_by_label("Your name")).to_have_value("Quên")
    await tab.button("Play the computer").click()
    assert len(await tab.held()) == 13
