"""Signing in with OpenID Connect providers that the tests start."""

import asyncio
import json
import uuid
from contextlib import ExitStack, suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.async_api import Error, expect

import tienlen
from tests.lobby.issuer import Issuer
from tests.web.accounts import another_lobby, open_account, plays_as, saved_names, site_of
from tests.web.chromium import INSECURE_HOST
from tests.web.tab import PHONE, another_page

pytestmark = pytest.mark.system

SECRET = "only the server knows this"


@pytest.fixture(scope="module")
def issuers():
    """Sen's client is public and Mai's has a secret. Lan has never been reached."""
    with ExitStack() as stack:
        started = {name: stack.enter_context(Issuer()) for name in ("Sen", "Mai", "Lan")}
        for issuer in started.values():
            issuer.publish("first")
        started["Mai"].client_secret = SECRET
        started["Lan"].down = True
        yield started


def running(lobby, directory, issuers, **settings):
    providers = [
        {"issuer": issuer.url, "name": name, "web_client_id": "page"}
        | ({"web_client_secret": issuer.client_secret} if issuer.client_secret else {})
        for name, issuer in issuers.items()
    ]
    providers.append({"issuer": f"{issuers['Sen'].url}/apps", "name": "Apps", "audiences": ["a"]})
    with another_lobby(lobby, directory, oidc_providers=json.dumps(providers), **settings) as made:
        yield made.wait_ready()


@pytest.fixture(scope="module")
def open_lobby(lobby, tmp_path_factory, issuers):
    yield from running(lobby, tmp_path_factory.mktemp("open"), issuers)


@pytest.fixture(scope="module")
def closed_lobby(lobby, tmp_path_factory, issuers):
    yield from running(lobby, tmp_path_factory.mktemp("closed"), issuers, guests_allowed=False)


@pytest.fixture(scope="module")
def brief_lobby(lobby, tmp_path_factory, issuers):
    folder = tmp_path_factory.mktemp("brief")
    yield from running(lobby, folder, issuers, guests_allowed=False, oidc_session_seconds=1800)


@pytest.fixture
def sen(issuers):
    """At each provider, someone new is about to sign in."""
    for issuer in issuers.values():
        issuer.person = {"subject": uuid.uuid4().hex, "name": "Bông Sen"}
    issuers["Sen"].down = False
    return issuers["Sen"]


@pytest.fixture
def home(open_lobby):
    return site_of(open_lobby)


@pytest.fixture
def visit(open_tab, home, issuers, sen):
    async def visit_one(url=home, **options):
        return await open_tab(url, providers=[each.url for each in issuers.values()], **options)

    return visit_one


async def signed_in(visit, *url, **options):
    tab = await visit(*url, **options)
    await tab.button("Sign in with Sen").click()
    await plays_as(tab, "Bông Sen")
    return tab


async def a_host(lobby, issuer):
    client = tienlen.Client(lobby.address)
    await client.sign_in_with_oidc(issuer.token(uuid.uuid4().hex, aud="page"), name="Chủ Nhà")
    return client


async def test_a_guest_links_keeps_their_history_and_finds_it_on_another_device(visit, home, sen):
    tab = await visit(**PHONE)
    await tab.go_online("Khách Quen")
    await tab.play_computer("2")
    await tab.held()
    await tab.from_menu("Resign")
    await tab.result()
    player_id = await tab.player_id()
    await tab.link("Back to the lobby").first.click()
    await open_account(tab)
    await tab.assert_accessible()
    # The answer then comes to the page that the worker has kept.
    await tab.page.wait_for_function("() => navigator.serviceWorker.controller", polling=50)

    await tab.button("Link with Sen").click()
    await tab.sees("Sen is linked.")
    await expect(tab.page).to_have_url(f"{home}#/account")
    await tab.sees("It stays, as your only way in.")
    await tab.lacks("Show a transfer code")
    asked = sen.authorizations[-1]
    assert (asked["redirect_uri"], len(asked["nonce"])) == (home, 64)
    await tab.page.reload()
    await plays_as(tab, "Khách Quen")

    other = await visit()
    await other.lacks("Sign in with Apps")
    await other.button("Sign in with Sen").click()
    await plays_as(other, "Khách Quen")
    assert await other.player_id() == await tab.player_id() == player_id
    await other.link("History").click()
    await expect(other.page.locator("main .rows > li")).to_have_count(1)


async def test_a_second_identity_can_be_linked_and_either_but_not_both_unlinked(visit):
    tab = await signed_in(visit)
    await open_account(tab)
    await tab.button("Link with Mai").click()
    await tab.sees("Mai is linked.")
    await expect(tab.button("Unlink Mai")).to_be_visible()
    await tab.button("Unlink Sen").click()
    await tab.confirm("Unlink")
    await expect(tab.button("Link with Sen")).to_be_visible()
    await expect(tab.button("Unlink Mai")).to_have_count(0)


async def test_an_identity_that_is_another_players_is_switched_to_only_on_request(visit):
    owner, tab = await signed_in(visit), await visit()
    await tab.go_online("Tạm Trú")
    guest_id = await tab.player_id()
    await open_account(tab)

    await tab.button("Link with Sen").click()
    await tab.sees("already belongs to the player Bông Sen")
    await tab.sees("stay with Tạm Trú")
    await tab.button("Cancel").click()
    assert await tab.player_id() == guest_id

    await tab.button("Link with Sen").click()
    await tab.confirm("Switch account")
    await plays_as(tab, "Bông Sen")
    assert await tab.player_id() == await owner.player_id()
    await tab.button("Play as Tạm Trú").click()
    await plays_as(tab, "Tạm Trú")
    assert await tab.player_id() == guest_id


async def test_another_tab_of_the_guest_goes_on_after_the_link(visit):
    tab = await visit()
    await tab.go_online("Hai Thẻ")
    other = await visit(beside=tab)
    await open_account(other)
    await tab.page.bring_to_front()
    await open_account(tab)
    await tab.button("Link with Sen").click()
    await tab.sees("Sen is linked.")

    stored = "() => JSON.parse(sessionStorage['tienlen.guest'] ?? '{}').linked"
    await other.page.wait_for_function(stored, polling=50)
    await plays_as(other, "Hai Thẻ")
    assert await saved_names(tab) == ["Hai Thẻ"]


async def test_with_guests_off_an_invitation_survives_the_trip(visit, closed_lobby, sen):
    site = site_of(closed_lobby)
    async with await a_host(closed_lobby, sen) as host:
        table = await host.create_private_table(seats=2)
        tab = await visit(f"{site}#/join/{table.code}", **PHONE)
        await tab.sees("This server asks its players to sign in.")
        await tab.sees("You are invited")
        await expect(tab.page.get_by_role("textbox")).to_have_count(0)
        await tab.assert_accessible()
        await tab.button("Sign in with Mai").click()
        await tab.button("Join as Bông Sen").click()
        await expect(tab.button("Ready")).to_be_visible()
        assert (await host.table(table.id)).seats[1].player.name == "Bông Sen"


async def test_with_guests_off_the_first_page_is_the_sign_in(visit, closed_lobby):
    tab = await signed_in(visit, site_of(closed_lobby))
    await open_account(tab)
    await tab.lacks("Add player")
    await tab.button("Sign out: This device").click()
    await tab.sees("You can sign in again at any time.")
    await tab.confirm("Sign out")
    await tab.sees("This server asks its players to sign in.")
    await tab.lacks("Play the computer")
    await tab.assert_accessible()


async def test_a_personal_link_and_a_tournaments_survive_the_trip(visit, home, open_lobby, sen):
    async with await a_host(open_lobby, sen) as host:
        tournament = await host.create_tournament("Giải Làng", length=1800)
        for path, words in [
            (f"#/player/{(await host.profile()).id}", "Add friend"),
            (f"#/tournament/{tournament.id}/{tournament.code}", "Giải Làng"),
        ]:
            tab = await visit(home + path)
            await tab.button("I already have an account").click()
            await tab.page.reload()
            await tab.button("Sign in with Sen").click()
            await tab.sees(words)
            assert tab.page.url == home + path


async def test_it_works_over_plain_http_with_no_web_crypto(visit, home):
    tab = await signed_in(visit, home.replace("127.0.0.1", INSECURE_HOST))
    assert await tab.page.evaluate("crypto.subtle") is None


async def test_a_refusal_or_an_outage_at_the_provider_changes_nothing(
    visit, home, sen, monkeypatch
):
    tab = await visit()
    await tab.go_online("Vẫn Là Khách")
    await open_account(tab)
    await tab.button("Link with Lan").click()
    await tab.sees("Lan cannot be reached.")

    person, sen.person = sen.person, None
    await tab.button("Link with Sen").click()
    await tab.sees("The sign-in with Sen was cancelled.")

    def authorize_and_fail(query, authorize=sen.authorize):
        sen.person, sen.down = person, True
        return authorize(query)

    monkeypatch.setattr(sen, "authorize", authorize_and_fail)
    await tab.button("Link with Sen").click()
    await tab.sees("Sen cannot be reached.")
    await tab.sees("You are a guest.")
    await plays_as(tab, "Vẫn Là Khách")
    assert tab.page.url == f"{home}#/account"


async def at_the_provider(tab, issuer):
    """Stops the tab on a page of the provider's, and gives the query that it came with."""
    await tab.page.route(f"{issuer.url}/authorize*", another_page)
    await tab.button("Sign in with Sen").click()
    await tab.sees("Elsewhere")
    await tab.page.unroute_all()
    return dict(parse_qsl(urlsplit(tab.page.url).query))


@pytest.mark.parametrize("forged", [{"state": "another's"}, {"iss": "https://another.example"}])
async def test_an_answer_to_another_request_signs_nobody_in(visit, home, sen, forged):
    tab = await visit()
    answer = sen.authorize(await at_the_provider(tab, sen)) | forged
    await tab.page.goto(f"{home}?{urlencode(answer)}")
    await tab.sees("That sign-in is out of date")
    assert (tab.page.url, await saved_names(tab)) == (f"{home}#/", [])


async def test_an_answer_that_comes_twice_does_no_harm(visit, home, sen):
    tab = await visit()
    address = f"{home}?{urlencode(sen.authorize(await at_the_provider(tab, sen)))}"
    for _ in range(2):
        await tab.page.goto(address)
        await plays_as(tab, "Bông Sen")
    assert tab.page.url == f"{home}#/"
    await expect(tab.page.locator(".toast")).to_have_count(0)


async def test_back_after_a_sign_in_does_not_bring_back_the_visitor(visit, home):
    tab = await visit()
    # Playwright loses track of a page that comes back from the cache, so speak to Chromium itself.
    chromium = await tab.page.context.new_cdp_session(tab.page)
    await tab.page.add_init_script(
        "onpageshow = () => sessionStorage.shown = +(sessionStorage.shown ?? 0) + 1"
    )
    await tab.button("Sign in with Sen").click()
    await plays_as(tab, "Bông Sen")
    await tab.page.evaluate("setTimeout(() => history.back())")
    look = "sessionStorage.shown > 1 && document.querySelector('header .me .name')?.innerText"
    async with asyncio.timeout(60):
        while True:
            with suppress(Error):
                seen = await chromium.send("Runtime.evaluate", {"expression": look})
                if seen["result"].get("value") == "Bông Sen":
                    break
            await asyncio.sleep(0.05)


async def test_a_session_that_has_ended_asks_for_a_sign_in_and_makes_no_guest(visit, home):
    tab, other = await signed_in(visit), await signed_in(visit)
    player_id = await tab.player_id()
    await tab.link("History").click()
    await open_account(other)
    await other.button("Sign out all others").click()
    await other.confirm("Sign out all others")

    await tab.sees("Bông Sen is no longer signed in on this browser.")
    await tab.page.goto(f"{home}#/leaderboard")
    await tab.page.reload()
    new_tab = await visit(beside=tab)
    for each in (tab, new_tab):
        await each.sees("Bông Sen is no longer signed in on this browser.")
    assert await saved_names(tab) == []

    await tab.page.bring_to_front()
    await tab.button("Sign in with Sen").click()
    for each in (tab, new_tab):
        await plays_as(each, "Bông Sen")
    assert (tab.page.url, await tab.player_id()) == (f"{home}#/leaderboard", player_id)


async def test_a_sign_in_that_is_about_to_end_is_renewed_from_the_lobby(visit, brief_lobby, sen):
    tab = await signed_in(visit, site_of(brief_lobby), **PHONE)
    player_id, trips = await tab.player_id(), len(sen.authorizations)
    await tab.button("Renew").click()
    await tab.sees("Sen is linked.")
    assert (await tab.player_id(), len(sen.authorizations)) == (player_id, trips + 1)
