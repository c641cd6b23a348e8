"""Someone at an 80x24 terminal, who reads the screen and presses keys."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from textual.pilot import Pilot

from tests.cli.command import WAIT_SECONDS
from tienlen.v1.table_pb2 import TABLE_PHASE_PLAYING, Table
from tienlen_cli.terminal.app import TienlenApp
from tienlen_cli.terminal.launch import connect, open_client
from tienlen_cli.terminal.profile import Profile
from tienlen_cli.terminal.table.hand import Hand
from tienlen_cli.terminal.table.screen import TableScreen


class Person:
    def __init__(self, app: TienlenApp, pilot: Pilot[str]) -> None:
        self.app = app
        self.pilot = pilot
        self.press = pilot.press

    @property
    def screen(self) -> str:
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def table(self) -> Table:
        screens = [each for each in self.app.screen_stack if isinstance(each, TableScreen)]
        return screens[0].table if screens else Table()

    @property
    def hand(self) -> Hand:
        return self.app.screen.query_one(Hand)

    async def until(self, condition: Callable[[], object]) -> None:
        deadline = asyncio.get_running_loop().time() + WAIT_SECONDS / 2
        while not condition():
            assert asyncio.get_running_loop().time() < deadline, self.screen
            await asyncio.sleep(0.04)

    async def sees(self, *phrases: str) -> None:
        await self.until(lambda: all(phrase in self.screen for phrase in phrases))

    async def types(self, text: str) -> None:
        await self.press(*text, "enter")

    async def clicks(self, phrase: str, *, in_line_with: str = "") -> None:
        await self.sees(phrase, in_line_with)
        lines = enumerate(self.screen.splitlines())
        y, line = next((y, line) for y, line in lines if phrase in line and in_line_with in line)
        await self.pilot.click(offset=(line.index(phrase), y))

    async def plays_a_turn(self) -> None:
        """Makes the last play that Tab offers, which is the longest, or passes."""
        turn = self.table.turn
        await self.until(lambda: self.hand.playable is not None)
        await self.press(*(["shift+tab", "enter"] if self.hand.playable else ["p"]))
        await self.until(lambda: self.table.turn != turn)

    async def plays_to_the_end(self) -> None:
        while self.table.phase == TABLE_PHASE_PLAYING:
            await self.until(lambda: self.table.my_turn or self.table.phase != TABLE_PHASE_PLAYING)
            if self.table.my_turn:
                await self.plays_a_turn()


@asynccontextmanager
async def at_the_terminal(address: str, home: Path, name: str = "") -> AsyncIterator[Person]:
    """With a name, the profile first gets a new player, which spares typing it."""
    profile = Profile(home, "default")
    async with open_client(address) as client:
        if name:
            await client.sign_in_as_guest(name)
            profile.remember_session(address, client.save_session())
        app = await connect(client, profile, address)
        async with app.run_test(size=(80, 24), notifications=True) as pilot:
            person = Person(app, pilot)
            if name:
                await person.until(lambda: app.visit.lobby.online_count)
            yield person
