"""One tab of the web client, worked as a person would work it."""

import json
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Error, expect

from tienlen_rules import Play, legal_plays, parse_hand

WAIT_MS = 60_000
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
CARD_EDGE = {"x": 8, "y": 20}
AXE = Path(__file__).resolve().parents[2] / "clients/web/node_modules/axe-core/axe.min.js"

TURN_OR_END = """(answered) => {
    if (document.querySelector(".interval .score-sheet")) return { over: true };
    const turn = document.querySelector(".table-screen")?.dataset.turn;
    if (!document.querySelector(".dock.my-turn") || turn === answered) return null;
    return {
        turn,
        held: [...document.querySelectorAll(".hand button")].map((card) => card.dataset.card),
        top: document.querySelector(".pile:not(.won) .depth-0 .spread")?.dataset.cards,
    };
}"""


async def another_page(route):
    """Stands in for a page that is not ours. Its icon keeps the browser from asking for one."""
    await route.fulfill(content_type="text/html", body='<link rel="icon" href="data:,">Elsewhere')


async def centre_now(control):
    """Whether or not it can be tapped."""
    box = await control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def choose_move(seen):
    """The cards to play, or none to pass, given what `TURN_OR_END` saw."""
    hand = parse_hand(" ".join(seen["held"]))
    if seen["top"]:
        plays = legal_plays(hand, Play.parse(seen["top"]))[:1]
    else:
        plays = [play for play in legal_plays(hand) if hand[0] in play.cards]
    return [str(card) for card in max(plays, key=len).cards] if plays else []


class Tab:
    def __init__(self, page):
        self.page = page
        self._answered = None

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def card(self, text):
        return self.page.locator(f'.hand [data-card="{text}"]')

    async def sees(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def lacks(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)

    async def centre_of(self, control):
        """Once it can be tapped."""
        await control.click(trial=True)
        # The page sees even a trial, and would take the next tap for the second half of it.
        await expect(self.page.locator("html.settling")).to_have_count(0)
        return await centre_now(control)

    async def stop_the_clock(self):
        """An installed clock cannot be stopped at a moment that has passed, so this aims ahead."""
        for margin in (0.3, 1, 3, 10):
            with suppress(Error):
                now = await self.page.evaluate("Date.now()") / 1000
                return await self.page.clock.pause_at(now + margin)
        raise AssertionError("The page's clock would not stop.")

    async def choose(self, option):
        dialog = self.page.get_by_role("dialog")
        within = dialog if await dialog.count() else self.page
        await within.get_by_role("radio", name=option, exact=True).check()

    async def confirm(self, action):
        await self.page.get_by_role("dialog", name=action).get_by_text(action).last.click()

    async def from_menu(self, action):
        await self.button("Table menu").click()
        await self.page.get_by_role("dialog").get_by_role("button", name=action).click()
        await self.confirm(action)

    async def sit_at(self, site, table, name):
        await self.page.goto(f"{site}#/join/{table.code}")
        await self.join_as(name)

    def table_id(self):
        return self.page.url.split("/table/")[1].split("/")[0]

    async def player_id(self):
        return await self.page.evaluate("JSON.parse(sessionStorage['tienlen.guest']).id")

    async def go_online(self, name):
        await self.page.get_by_label("Your name").fill(name)
        await self.button("Go online").click()
        # The count comes on the stream, so by then others can challenge this player.
        await expect(self.page.locator(".panel h2 .badge")).to_be_visible()

    async def play_computer(self, *choices):
        await self.button("Customise").click()
        for choice in ("No wait", *choices):
            await self.choose(choice)
        await self.button("Deal").click()

    async def open_private_table(self, *choices):
        """Returns the invitation link."""
        await self.button("New private table").click()
        for choice in ("No wait", *choices):
            await self.choose(choice)
        await self.button("Create table").click()
        return await self.page.get_by_label("Invitation link", exact=True).input_value()

    async def join_as(self, name):
        await self.page.get_by_label("name").fill(name)
        await self.button("Join").click()
        await expect(self.page.locator(".table-screen")).to_be_visible()

    async def challenge(self, name):
        await self.page.get_by_role("searchbox").fill(name)
        await self.button(f"Challenge {name}").click()

    async def held(self):
        cards = self.page.locator(".hand button")
        await expect(cards.first).to_be_visible()
        return await cards.evaluate_all("(cards) => cards.map((card) => card.dataset.card)")

    async def next_move(self):
        """Wait for a turn, and choose its cards: none to pass, or None once the hand is over."""
        # Whoever goes out first waits here for all the rest of the hand.
        waited = await self.page.wait_for_function(
            TURN_OR_END, arg=self._answered, polling=50, timeout=4 * WAIT_MS
        )
        seen = await waited.json_value()
        if seen.get("over"):
            return None
        self._answered = seen["turn"]
        return choose_move(seen)

    async def click_move(self, cards):
        # A tab behind another draws once a second, and each click waits for two frames.
        await self.page.bring_to_front()
        for card in cards:
            await self.card(card).click()
        await self.button("Play" if cards else "Pass").click()

    async def select_no_play(self):
        """The two lowest cards and the highest. A second tap alone might replace the first."""
        held = await self.held()
        await self.card(held[0]).drag_to(
            self.card(held[1]), source_position=CARD_EDGE, target_position=CARD_EDGE
        )
        await self.card(held[-1]).click()

    async def play_to_end(self):
        """Returns the result shown."""
        while (cards := await self.next_move()) is not None:
            await self.click_move(cards)
        return await self.result()

    async def result(self):
        """The seats from first to last, and the points by seat."""
        rows = self.page.locator(".score-sheet > li")
        await expect(rows.first).to_be_visible()
        shown = await rows.evaluate_all(
            "(all) => all.map((li) => [+li.dataset.seat, li.querySelector('.points').innerText])"
        )
        points = [int(text.replace("−", "-")) for _, text in sorted(shown)]
        return [seat for seat, _ in shown], points

    async def assert_accessible(self):
        if not await self.page.evaluate("'axe' in window"):
            # Evaluated, because the page's Content-Security-Policy would refuse a script tag.
            await self.page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = await self.page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((found) => found.violations)"
        )
        serious = {
            violation["id"]: [(node["html"], node["failureSummary"]) for node in violation["nodes"]]
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        }
        assert not serious, json.dumps(serious, indent=1, ensure_ascii=False)

    async def assert_fits_the_screen(self):
        width = self.page.viewport_size["width"]
        assert await self.page.evaluate("document.documentElement.scrollWidth") <= width
