"""The coach's review of a finished hand, and trying a move again."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.processes import Service, free_port
from tests.web.blunders import RUN, blundered_table
from tests.web.opponents import longest_play, meanwhile
from tests.web.tab import PHONE, WAIT_MS
from tienlen.v1.rules_pb2 import Rules

pytestmark = pytest.mark.system

REVIEWS_PER_DAY = 2
BUSY = {
    "content_type": "application/grpc-web+proto",
    "headers": {"grpc-status": "8", "tienlen-reason": "OVERLOADED"},
    "body": "",
}


@pytest.fixture(scope="module")
def lobby(tmp_path_factory):
    """Unlike the usual one, its computer has every level, and so a coach."""
    directory = tmp_path_factory.mktemp("review")
    engine, ai = Service("engine", directory), Service("ai", directory)
    lobby = Service(
        "lobby",
        directory,
        engine_address=engine.address,
        ai_address=ai.address,
        database_url=f"sqlite:///{directory}/lobby.db",
        http_listen=f"127.0.0.1:{free_port()}",
        calls_per_second=1000,
        computer_pace_seconds=0,
        overload_wait_seconds=3600,
        reviews_per_day=REVIEWS_PER_DAY,
        test_mode=True,
    )
    with engine, ai, lobby:
        for service in (engine, ai, lobby):
            service.wait_ready()
        yield lobby


@pytest.fixture(scope="module")
def site(lobby):
    return f"http://{lobby.settings['http_listen']}/"


@pytest.fixture
def after_a_blunder(open_tab, bot, site):
    """A phone that shows the score sheet, with its player still seated."""

    async def play(**options):
        tab = await open_tab(**PHONE)
        await tab.go_online("Vội")
        table = await blundered_table(await bot("Heo"), await bot(tab), **options)
        await tab.page.goto(f"{site}#/table/{table.id}")
        await tab.result()
        return tab

    return play


async def reviewed(tab):
    # The computer may have to compile its kernels first.
    await expect(tab.page.locator(".counts")).to_be_visible(timeout=3 * WAIT_MS)


async def test_a_blunder_is_marked_explained_and_still_shown_after_a_reload(after_a_blunder):
    tab = await after_a_blunder()
    await tab.link("Review").tap()
    await reviewed(tab)
    counts = ["?! Inaccuracies 0", "? Mistakes 0", "?? Blunders 1"]
    await expect(tab.page.locator(".counts li")).to_have_text(counts)
    await tab.sees("a computer’s estimates")

    verdict = tab.page.locator(".verdict [role=status]")
    await tab.button("The end").tap()
    await expect(verdict).to_be_empty()
    await tab.button("Previous mark").tap()
    await expect(verdict).to_contain_text("Blunder")
    await expect(verdict).to_contain_text("The better move plays every card that was left.")
    await expect(verdict).to_contain_text("against 100% with the better move")
    await expect(tab.page.locator(".noted .raised")).to_have_count(len(RUN))
    await expect(tab.button("Try again from here")).to_be_in_viewport(ratio=1)
    await tab.assert_fits_the_screen()
    await tab.assert_accessible()

    await tab.choose("Heo")
    await tab.sees("No clearly better move was found.")
    await tab.page.get_by_role("slider", name="after each choice").press("ArrowRight")
    await expect(verdict).to_contain_text("Good move")
    await tab.page.reload()
    await expect(verdict).to_contain_text("Good move")
    await expect(tab.page.get_by_role("radio", name="Heo")).to_be_checked()

    await tab.button("Tiếng Việt").tap()
    await expect(verdict).to_contain_text("Khả năng về nhất: 100%.")
    await tab.page.go_back()
    await expect(tab.button("Ván tiếp")).to_be_visible()


async def test_where_cards_are_counted_the_chart_gives_points_and_leads_to_a_move(after_a_blunder):
    tab = await after_a_blunder(rules=Rules(count_cards=True))
    await tab.link("Review").tap()
    await reviewed(tab)
    await tab.sees("Expected points, after each choice")
    await tab.button("The end").tap()
    await tab.page.locator(".chances .mark").tap()
    await expect(tab.page.locator(".narration")).to_contain_text("0/2")
    await expect(tab.page.locator(".verdict .worth")).to_contain_text("Expected points: ")


async def test_a_seated_player_is_warned_tries_again_and_keeps_their_seat(after_a_blunder):
    tab = await after_a_blunder()
    await tab.link("Review").tap()
    await reviewed(tab)
    review = tab.page.url
    await tab.button("Try again from here").tap()
    await tab.sees("They cannot start the next hand until you return.")
    await tab.button("Cancel").tap()
    await tab.button("Try again from here").tap()
    await tab.confirm("Try again anyway")

    assert await tab.held() == RUN
    await expect(tab.page.locator(".table-bar")).to_contain_text("Another try")
    await tab.lacks("test")
    await tab.play_to_end()
    await tab.sees("You win!")
    await tab.sees("This was another try at an earlier hand")
    await tab.lacks("test")
    await tab.link("Back to the review").tap()
    await expect(tab.page).to_have_url(review)
    await tab.link("Back to the table").tap()
    await expect(tab.button("Next hand")).to_be_visible()


async def test_a_try_from_a_later_move_is_called_a_try(after_a_blunder):
    tab = await after_a_blunder()
    await tab.link("Review").tap()
    await tab.choose("Heo")
    await reviewed(tab)
    await tab.button("Next move").tap()
    await tab.button("Try again from here").tap()
    await tab.confirm("Try again anyway")
    assert await tab.held() == ["2H"]
    await tab.play_to_end()
    await tab.sees("This was another try at an earlier hand")
    await tab.page.go_back()
    await expect(tab.page.locator(".verdict")).to_contain_text("Good move")


async def test_a_busy_coach_is_asked_again_but_not_once_the_page_is_left(after_a_blunder):
    tab, asked = await after_a_blunder(), asyncio.Queue()

    async def refuse(route):
        asked.put_nowait(route.request)
        await route.fulfill(**BUSY)

    await tab.page.route("**/ReviewHand", refuse)
    await tab.page.clock.install()
    await tab.link("Review").tap()
    for _ in range(3):
        await asyncio.wait_for(asked.get(), WAIT_MS / 1000)
    await tab.page.clock.run_for(10_000)
    await tab.sees("The computer is starting up or busy.")
    await expect(tab.page.get_by_role("progressbar")).to_be_visible()

    await tab.link("History").tap()
    await expect(tab.link("Review")).to_be_visible()
    before = asked.qsize()
    await tab.page.clock.run_for(10_000)
    await tab.link("Leaderboard").tap()
    await tab.sees("Nobody has played a rated hand yet.")
    assert asked.qsize() == before


async def test_past_the_daily_limit_a_review_that_was_made_still_opens(after_a_blunder, site):
    tab = await after_a_blunder(hands=REVIEWS_PER_DAY + 1)
    table_id = tab.table_id()
    for hand in range(1, REVIEWS_PER_DAY + 1):
        await tab.page.goto(f"{site}#/review/{table_id}/{hand}")
        await tab.sees(f"Review · Hand {hand}")
        await reviewed(tab)
    await tab.page.goto(f"{site}#/review/{table_id}/{REVIEWS_PER_DAY + 1}")
    await tab.sees("The limit on new reviews has been reached")
    await tab.page.goto(f"{site}#/review/{table_id}/1")
    await reviewed(tab)


async def test_a_seat_that_made_no_choices_has_nothing_to_review(open_tab):
    tab = await open_tab(**PHONE)
    await tab.play_computer("2")
    await tab.held()
    await tab.from_menu("Resign")
    await tab.link("Replay").tap()
    await tab.button("Review").tap()
    await expect(tab.page.get_by_role("heading", name="Review · Hand 1")).to_be_focused()
    await tab.sees("made no choices in this hand")
    await expect(tab.page.locator(".chances, .counts")).to_have_count(0)
    await tab.assert_accessible()
    await tab.page.go_back()
    await expect(tab.button("Next hand")).to_be_visible()


async def test_a_player_who_reviews_a_rated_hand_sees_their_time_to_get_ready(open_tab, bot):
    tab, rival = await open_tab(**PHONE), await bot("Đang Chờ")
    await tab.page.get_by_label("Let computers fill in").uncheck()
    await tab.button("Find a match").tap()
    await tab.sees("Looking for a table")
    ticket = await rival.find_match()
    async with meanwhile(rival.play(ticket.table_id, longest_play)):
        await tab.button("Ready").tap()
        await tab.held()
        await tab.from_menu("Resign")
        await tab.link("Review").tap()
    await tab.button("Download").scroll_into_view_if_needed()
    reminder = tab.page.locator(".seat-reminder")
    await expect(reminder).to_be_in_viewport(ratio=1)
    await expect(reminder.get_by_role("timer")).to_contain_text("The table closes in")
    await tab.link("Back to the table").tap()
    await expect(tab.button("Next hand")).to_be_visible()
