import subprocess
import sys

import pytest
from playwright.async_api import expect

from tests.web.chromium import INSECURE_HOST
from tests.web.tab import PHONE
from tienlen.v1.rules_pb2 import RULE_PRESET_SOUTHERN, Rules
from tienlen_rules import parse_hand

pytestmark = pytest.mark.system

VERIFIED = "This deal was verified"


async def test_one_click_deals_a_four_seat_hand_that_is_played_by_clicking(open_tab):
    tab = await open_tab()
    await tab.sees("Go online")
    await tab.assert_accessible()
    await tab.button("Play the computer").click()

    assert len(await tab.held()) == 13
    await expect(tab.page.locator(".seat")).to_have_count(4)
    await expect(tab.page.locator(".dock.my-turn")).to_be_visible()
    await tab.assert_accessible()

    while (cards := await tab.next_move()) is not None:
        if await tab.page.locator(".depth-1").count():
            # A trial click fails if an older play covers the newest.
            await tab.page.locator(".depth-0 .card").last.click(trial=True)
        await tab.click_move(cards)

    places, points = await tab.result()
    assert [points[seat] for seat in places] == [2, 1, -1, -2]
    await tab.sees(VERIFIED)
    await tab.assert_accessible()

    await tab.button("Next hand").click()
    await expect(tab.page.get_by_role("heading", level=1)).to_contain_text("Hand 2")
    assert len(await tab.held()) == 13


async def test_a_hand_is_played_by_keyboard_alone(open_tab):
    tab = await open_tab()
    await tab.play_computer("2")
    keyboard, focused = tab.page.keyboard, tab.page.locator(".hand :focus")

    while (cards := await tab.next_move()) is not None:
        await expect(focused).to_be_visible()
        held, position = await tab.held(), 0
        await keyboard.press("Home")
        for card in cards:
            for _ in range(held.index(card) - position):
                await keyboard.press("ArrowRight")
            position = held.index(card)
            await keyboard.press("Space")
        await expect(tab.button("Play" if cards else "Pass")).to_be_enabled()
        await keyboard.press("Enter" if cards else "p")

    await expect(tab.page.get_by_role("log")).to_contain_text(" plays ")
    await expect(tab.page.locator(".interval h2")).to_be_focused()
    await tab.sees(VERIFIED)


async def test_play_is_offered_only_for_a_legal_selection(open_tab, deal_to):
    tab = await open_tab()
    await deal_to(tab, "3H 4S 6D 10C QS 2H", "5C 7D 9H", leader=1)
    held = await tab.held()
    await expect(tab.button("Play")).to_be_disabled()

    await tab.select_no_play()
    await tab.sees("Those cards do not make a play.")
    await expect(tab.button("Play")).to_be_disabled()

    await tab.button("Hint").click()
    await tab.sees("Hint: ")
    selected = await tab.page.locator('.hand [aria-pressed="true"]').count()
    await expect(tab.button("Play" if selected else "Pass")).to_be_enabled()

    await tab.button("Sort").click()
    by_suit = sorted(parse_hand(" ".join(held)), key=lambda card: (card.suit, card))
    assert await tab.held() == [str(card) for card in by_suit]


async def test_seventeen_cards_can_each_be_tapped_on_a_small_phone_in_vietnamese(open_tab):
    tab = await open_tab(locale="vi-VN", **PHONE)
    await tab.sees("Vào sảnh")
    await tab.assert_fits_the_screen()
    await tab.button("Tùy chỉnh").tap()
    await tab.choose("2")
    await tab.assert_accessible()
    await tab.button("Chia bài").tap()

    held = await tab.held()
    assert len(held) == 17
    for card in held:
        await tab.card(card).tap()
        await expect(tab.card(card)).to_have_attribute("aria-pressed", "true")
        await expect(tab.card(card).locator("svg")).to_be_in_viewport(ratio=1)
    rank = await tab.page.locator('.hand use[href^="#rank"]').first.bounding_box()
    assert rank["height"] >= 20, "The ranks are too small to read."
    await tab.page.keyboard.press("Escape")
    await tab.select_no_play()
    await tab.sees("Các lá này không thành bộ.")
    await expect(tab.button("Đánh")).to_be_in_viewport(ratio=1)
    await expect(tab.page.locator("html")).to_have_attribute("lang", "vi")
    await tab.assert_fits_the_screen()
    await tab.assert_accessible()


async def test_southern_options_are_remembered_and_the_result_is_itemised(open_tab):
    tab = await open_tab()
    await tab.choose("Miền Nam")
    await tab.page.reload()
    await expect(tab.page.get_by_role("radio", name="Miền Nam")).to_be_checked()

    await tab.button("Customise").click()
    await tab.choose("2")
    await expect(tab.page.get_by_role("checkbox", name="Tới trắng")).to_be_disabled()
    await tab.page.get_by_role("checkbox", name="Thối").uncheck()
    await tab.button("Deal").click()
    await tab.held()
    await tab.button("Table menu").click()
    await expect(tab.page.get_by_role("list", name="Rules").get_by_role("listitem")).to_have_text(
        ["House rules", "Chặt kiểu miền Nam · Wider cuts", "Chặt · Cuts pay", "Cóng · Frozen"]
    )
    await tab.button("Resign").click()
    await tab.confirm("Resign")

    # Resigning with no card played is frozen: twice the point that last place loses.
    assert await tab.result() == ([1, 0], [-2, 2])
    await expect(tab.page.locator(".mine .items li")).to_have_text(
        ["Cóng (frozen), to Computer −2"]
    )
    await tab.assert_accessible()


async def test_a_deal_is_verified_over_plain_http_and_its_export_passes_verify(open_tab, site):
    tab = await open_tab(site.replace("127.0.0.1", INSECURE_HOST))
    assert await tab.page.evaluate("[!!crypto.subtle, !!crypto.randomUUID]") == [False, False]
    await tab.play_computer("3")
    await tab.play_to_end()
    await tab.sees(VERIFIED)

    async with tab.page.expect_download() as download:
        await tab.button("Download").click()
    assert_verifies(await (await download.value).path())


def assert_verifies(export):
    command = [sys.executable, "-m", "tienlen_cli", "verify", export]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


async def test_a_deal_under_another_commitment_than_the_one_seen_fails(open_tab):
    tab = await open_tab()
    await tab.play_computer("2")
    await tab.next_move()
    # The server is honest, so it is the browser's memory of the hand that has to change.
    await tab.page.evaluate(
        """() => {
            const key = Object.keys(localStorage).find((key) => key.includes("witness"));
            const seen = { ...JSON.parse(localStorage[key]), commitment: "00".repeat(32) };
            localStorage[key] = JSON.stringify(seen);
        }"""
    )
    await tab.from_menu("Resign")
    await tab.sees("This deal failed its check")
    await tab.sees("not the one that the server sealed")


@pytest.mark.timeout(900)  # It deals until luck brings one.
async def test_an_instant_win_shows_its_cards_and_who_pays(open_tab, bot, site):
    tab = await open_tab()
    await tab.go_online("May Mắn")
    table = await deal_until_an_instant_win(await bot(tab))
    won = table.last_hand.record.result.instant_win

    await tab.page.goto(f"{site}#/table/{table.id}")
    await tab.sees("Tới trắng (instant win): ")
    await expect(tab.page.locator(".instant-win .card")).to_have_count(len(won.cards))
    _, points = await tab.result()
    assert points == [6 if seat == won.seat else -2 for seat in range(4)]
    await expect(tab.page.locator(".items li")).to_have_count(6)
    await tab.sees("This deal matches its record")

    await tab.link("Back to the lobby").click()
    await tab.link("History").click()
    listed = tab.page.get_by_role("listitem").filter(has_text="instant win")
    await expect(listed.locator(".place")).to_have_text("–" if won.seat else "1st")


async def deal_until_an_instant_win(client):
    rules = Rules(preset=RULE_PRESET_SOUTHERN)
    while True:
        table = await client.play_computer(rules=rules, computer_pace=10)
        await client.ready(table)
        table = await client.table(table.id)
        if table.HasField("last_hand"):
            return table
        await client.leave_table(table.id)
