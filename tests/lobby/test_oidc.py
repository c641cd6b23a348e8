import asyncio
import time

import pytest

from tests.lobby.issuer import AUDIENCE, Issuer, new_key
from tests.lobby.people import outcome, refused
from tests.lobby.world import running_world


@pytest.fixture
def issuer():
    with Issuer() as running:
        running.publish("first")
        yield running


@pytest.fixture
async def world(database_url, logs, issuer):
    settings = {"oidc_issuer": issuer.url, "oidc_audiences": f"another-app, {AUDIENCE}"}
    async with running_world(database_url, **settings) as running:
        yield running


async def sign_in(person, token, **fields):
    person.session = (await person.SignInWithOidc(id_token=token, **fields)).session
    return person.session.player


async def test_a_player_is_keyed_by_issuer_and_subject(world, issuer):
    tokens = [issuer.token("a", name="Đức"), issuer.token("a", name="Đức")]
    first, again = await asyncio.gather(*[sign_in(world.stranger(), each) for each in tokens])
    other = await sign_in(world.stranger(), issuer.token("b", name="duc@example.com"))
    assert (first.name, first.id) == ("Đức", again.id)
    assert (other.name, other.id == first.id) == ("Player", False)


async def test_a_bad_token_is_refused_with_its_cause(world, issuer):
    person = world.stranger()
    for token, cause in [
        (issuer.token(aud="someone-else"), "audience"),
        (issuer.token(iss="https://issuer.example"), "another issuer"),
        (issuer.token(exp=time.time() - 3600), "expired"),
        (issuer.token(exp=None), "malformed"),
        (issuer.token("a\0b"), "subject"),
        (issuer.token(signer=("a shared secret of thirty-two bytes", "HS256")), "algorithm"),
        (issuer.token(signer=(None, "none")), "algorithm"),
        (issuer.token(signer=(new_key("ES256"), "ES256")), "signature"),
        (issuer.token(signer=(new_key("RS256"), "RS256")), "signature"),
        ("not a token", "malformed"),
    ]:
        with refused("TOKEN_INVALID", saying=cause):
            await sign_in(person, token)
    assert await world.sql("SELECT * FROM players") == []


async def test_the_issuers_keys_rotate(world, issuer):
    person, old_token = world.stranger(), issuer.token()
    player = await sign_in(person, old_token)
    issuer.publish("second", "RS256")
    assert await sign_in(person, issuer.token(key_id="second")) == player

    del issuer.published["first"]
    await world.jump(601)
    with refused("TOKEN_INVALID", saying="key"):
        await sign_in(person, old_token)


async def test_made_up_key_ids_do_not_flood_the_issuer(world, issuer):
    person, signer = world.stranger(), (new_key("ES256"), "ES256")
    tokens = [issuer.token(key_id=str(n), signer=signer) for n in range(30)]
    outcomes = await asyncio.gather(*[outcome(sign_in(person, each)) for each in tokens])
    assert set(outcomes) == {"TOKEN_INVALID"}
    assert issuer.key_fetches <= 5


async def test_while_the_issuer_is_down_known_keys_work_and_others_are_unavailable(world, issuer):
    person = world.stranger()
    await sign_in(person, issuer.token())
    issuer.down = True
    issuer.publish("second")
    await world.jump(601)
    await sign_in(person, issuer.token())
    with refused("UNAVAILABLE"):
        await sign_in(person, issuer.token(key_id="second"))


async def test_a_fresh_token_is_needed_after_the_set_time(world, issuer):
    person = world.stranger()
    await sign_in(person, issuer.token())
    await world.jump(86_000)
    person.session = (
        await person.RefreshSession(refresh_token=person.session.refresh_token)
    ).session
    await world.jump(402)
    with refused("TOKEN_EXPIRED"):
        await person.GetProfile()
    with refused("SESSION_EXPIRED"):
        await person.RefreshSession(refresh_token=person.session.refresh_token)


async def test_a_guest_links_only_to_an_unused_identity(world, issuer):
    guest = await world.guest(online=False)
    before = guest.session
    await sign_in(world.stranger(), issuer.token("taken"))
    with refused("IDENTITY_IN_USE"):
        await sign_in(guest, issuer.token("taken"), link=True)
    for _ in range(2):
        assert await sign_in(guest, issuer.token("free"), link=True) == before.player
    assert await sign_in(world.stranger(), issuer.token("free")) == before.player
    with refused("IDENTITY_IN_USE"):
        await sign_in(guest, issuer.token("a third"), link=True)
    with refused("SESSION_EXPIRED"):
        await guest.RefreshSession(refresh_token=before.refresh_token)


async def test_guests_can_be_turned_off(world, issuer):
    guest = await world.guest(online=False)
    await world.restart(guests_allowed=False)
    with refused("SIGN_IN_METHOD_DISABLED"):
        await world.guest()
    with refused("SESSION_EXPIRED"):
        await guest.RefreshSession(refresh_token=guest.session.refresh_token)
    info = await guest.GetServerInfo()
    assert (info.guests_allowed, info.oidc_issuer) == (False, issuer.url)
