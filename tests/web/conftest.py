from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

import tienlen
from tests.support.processes import free_port, running_stack
from tests.web import chromium
from tests.web.network import Network
from tests.web.owner import admin_url, owner_key
from tests.web.tab import WAIT_MS, Tab
from tienlen.v1.player_pb2 import PLATFORM_TERMINAL

expect.set_options(timeout=WAIT_MS)


@pytest.fixture(scope="package")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("web")


@pytest.fixture(scope="package")
def lobby(directory):
    (directory / "blocked.txt").write_text("đồ ngốc\n", encoding="utf-8")
    settings = {
        "admin_http_listen": f"127.0.0.1:{free_port()}",
        "blocked_names_file": directory / "blocked.txt",
        "http_listen": f"127.0.0.1:{free_port()}",
        "calls_per_second": 1000,
        "social_calls_per_second": 1000,
        "computer_pace_seconds": 0,
        "presence_grace_seconds": 1,
        "max_name_length": 40,
        "turn_seconds": 120,
        "ready_seconds": 120,
        "test_mode": True,
        # Short enough that tokens and streams are renewed in the course of these tests.
        "access_token_seconds": 20,
        "stream_seconds": 20,
    }
    with running_stack(directory, **settings) as stack:
        yield stack.lobby


@pytest.fixture(scope="package")
def site(lobby):
    return f"http://{lobby.settings['http_listen']}/"


@pytest.fixture(scope="package")
def key(lobby):
    return owner_key(lobby)


@pytest.fixture
async def admin(lobby, key):
    """What it announces to every player is withdrawn afterwards, since the lobby is shared."""
    async with tienlen.AdminClient(admin_url(lobby), key) as client:
        yield client
        await client.set_maintenance(False)
        await client.set_client_policy(None)
        for notice in (await client.server_status()).notices:
            await client.delete_notice(notice.id)


@pytest.fixture(scope="package")
async def browser():
    async with async_playwright() as playwright, await chromium.launch(playwright) as launched:
        yield launched


@pytest.fixture
async def network(site):
    async with Network(site).running() as running:
        yield running


@pytest.fixture
async def open_tab(browser, site):
    """Opens the client in a new browser profile, or in the profile of the tab `beside`.

    The test fails if any tab logs an error, throws one, or asks another host for anything.
    With `outage`, the browser may log that its connections failed. `script` runs before the page's.
    The tab may go to the pages of `providers`, but fetch nothing from them.
    """
    faults = []

    async def open_one(
        url=site, *, beside=None, outage=False, script=None, providers=(), **profile
    ):
        def note(line):
            if line.type == "error" and not (outage and "net::ERR_" in line.text):
                faults.append(f"{line.text} at {line.location['url']}")

        def watch(request):
            leaving = request.is_navigation_request() and request.url.startswith(tuple(providers))
            if origin not in request.url and not leaving:
                faults.append(request.url)

        if beside:
            context = beside.page.context
        else:
            usual = {"reduced_motion": "reduce", "viewport": {"width": 900, "height": 620}}
            context = await opened.enter_async_context(await browser.new_context(**usual | profile))
            context.set_default_timeout(WAIT_MS)
        origin = "/".join(url.split("/")[:3])
        page = await context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", watch)
        if script:
            await page.add_init_script(script)
        await page.goto(url)
        return Tab(page)

    async with AsyncExitStack() as opened:
        yield open_one
    assert faults == []


@pytest.fixture
async def bot(lobby):
    """Signs in through the Python SDK: as a new player by name, or as the player in a tab.

    It stands in for a person, unless it is given the `platform` of a bot.
    """
    async with AsyncExitStack() as clients:

        async def sign_in(who, platform=PLATFORM_TERMINAL):
            client = tienlen.Client(lobby.address, platform=platform)
            await clients.enter_async_context(client)
            if isinstance(who, Tab):
                stored = "JSON.parse(sessionStorage['tienlen.guest']).refreshToken"
                await client.restore_session(await who.page.evaluate(stored))
            else:
                await client.sign_in_as_guest(who)
            return client

        yield sign_in


@pytest.fixture
def deal_to(bot, site):
    """Seats a tab's player against the computer with set cards, and waits for their first turn.

    A test that needs a certain position starts here, since some shuffles would never bring it.
    """

    async def deal(tab, mine, computers, *, leader):
        await tab.go_online("Định Sẵn")
        client, cards = await bot(tab), tienlen.parse_deal([mine, computers], leader=leader)
        table = await client.play_computer(seats=2, computer_pace=0, set_deals=[cards])
        await client.ready(table)
        await tab.page.goto(f"{site}#/table/{table.id}")
        await expect(tab.page.locator(".dock.my-turn")).to_be_visible()
        return client

    return deal
