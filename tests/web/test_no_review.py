"""A server whose computer has no coach."""

import pytest
from playwright.async_api import expect

from tests.web.blunders import blundered_table
from tests.web.tab import PHONE

pytestmark = pytest.mark.system


async def test_no_review_is_offered_and_a_link_to_one_says_why(open_tab, bot):
    tab = await open_tab(**PHONE)
    await tab.go_online("Tự Học")
    await blundered_table(await bot("Chủ Nhà"), await bot(tab))
    await tab.link("History").tap()
    await expect(tab.link("Replay")).to_be_visible()
    await expect(tab.link("Review")).to_have_count(0)
    await tab.link("Replay").tap()
    await expect(tab.button("Next move")).to_be_visible()
    await expect(tab.button("Review")).to_have_count(0)

    await tab.page.goto(tab.page.url.replace("/replay/", "/review/"))
    await tab.sees("This server does not review hands.")
    await expect(tab.page.get_by_role("progressbar")).to_have_count(0)
    await tab.button("Next move").tap()
    await tab.sees("Tự Học plays 3 of spades.")
    await tab.button("Tiếng Việt").tap()
    await tab.sees("Máy chủ này không có tính năng phân tích ván bài.")
