import asyncio
import base64
import hashlib
import json
import secrets
import ssl
import time
import unicodedata

import pytest

from tests.lobby.issuer import AUDIENCE, Issuer, new_key
from tests.lobby.people import outcome, refused
from tests.lobby.world import running_world
from tests.runtime.certificates import Authority, player_tls
from tienlen import Client
from tienlen_lobby.features.sign_in import oidc
from tienlen_lobby.features.sign_in.providers import Providers

ANONYMOUS = {"firebase": {"identities": {}, "sign_in_provider": "anonymous"}}
UPGRADED = {"firebase": {"identities": {"phone": ["+15550100"]}, "sign_in_provider": "phone"}}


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


async def check_issuer_as_at_start(world):
    replica = world.replicas[0]
    await replica.tasks.spawn(Providers(world.settings, world.clock).check())


def logged(logs, event):
    return [line for line in logs if line["event"] == event]


def outages(logs):
    failing = logged(logs, "dependency failing")
    return [line["cause"] for line in failing if line["dependency"] == "oidc_issuer"]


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
        (issuer.token(secrets.token_hex(2000)), "subject"),
        (issuer.token(7), "malformed"),
        (issuer.token(exp=float("inf")), "malformed"),
        (issuer.token(exp=[]), "malformed"),
        (base64.urlsafe_b64encode(b"[" * 9000).decode() + ".e30.e30", "malformed"),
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


async def test_a_sign_in_that_arrives_during_a_fetch_uses_its_keys(world, issuer):
    for _ in world.replicas:  # Each fetches for itself, so the rest is done on the last.
        await sign_in(person := world.stranger(), issuer.token())
    fetches = issuer.key_fetches
    issuer.publish("second")
    issuer.dripping = True
    sign_ins = []
    for subject in ("an", "binh"):
        token = issuer.token(subject, key_id="second")
        sign_ins.append(asyncio.create_task(sign_in(person, token)))
        await asyncio.sleep(1.2 if subject == "an" else 0.2)  # Fetches are a second apart.
    issuer.dripping = False
    await asyncio.gather(*sign_ins)
    assert issuer.key_fetches == fetches + 1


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


async def test_a_token_of_another_kind_is_not_an_id_token(world, issuer):
    for marks in [
        {"header": {"typ": "at+jwt"}},
        {"header": {"typ": "application/AT+JWT"}},
        {"header": {"typ": "logout+jwt"}},
        {"typ": "Bearer"},
        {"typ": "DPoP"},
        {"typ": "Refresh"},
        {"token_use": "access"},
        {"events": {"http://schemas.openid.net/event/backchannel-logout": {}}},
    ]:
        with refused("TOKEN_INVALID", saying="not an ID token"):
            await sign_in(world.stranger(), issuer.token(**marks))
    for marks in [
        {"header": {"typ": None}},
        {"header": {"typ": "id_token+jwt"}},
        {"typ": "ID"},
        {"token_use": "id"},
        {"typ": ["odd"], "events": 3, "firebase": "odd"},
    ]:
        await sign_in(world.stranger(), issuer.token(**marks))


async def test_a_token_for_several_audiences_must_not_be_another_partys(world, issuer):
    several = [AUDIENCE, "their-app"]
    for party in ("their-app", "a-third", [AUDIENCE]):
        with refused("TOKEN_INVALID", saying="another party"):
            await sign_in(world.stranger(), issuer.token(aud=several, azp=party))
    for audience, party in [
        (several, AUDIENCE),
        (several, "another-app"),
        (several, None),
        # As Google's are on Android.
        (AUDIENCE, "android-app"),
        ([AUDIENCE], "android-app"),
    ]:
        await sign_in(world.stranger(), issuer.token(aud=audience, azp=party))


async def test_googles_two_spellings_are_one_player(world, issuer, monkeypatch):
    bare = issuer.url.partition("://")[2]
    player = await sign_in(world.stranger(), issuer.token())
    for spelling in (bare, "accounts.google.com"):
        with refused("TOKEN_INVALID", saying="another issuer"):
            await sign_in(world.stranger(), issuer.token(iss=spelling))

    assert oidc.OTHER_SPELLINGS["https://accounts.google.com"] == "accounts.google.com"
    monkeypatch.setitem(oidc.OTHER_SPELLINGS, issuer.url, bare)
    assert await sign_in(world.stranger(), issuer.token(iss=bare)) == player
    first_seen_bare = await sign_in(world.stranger(), issuer.token("b", iss=bare))
    assert await sign_in(world.stranger(), issuer.token("b")) == first_seen_bare


async def test_a_nonce_binds_a_token_to_whoever_has_its_secret(world, issuer):
    person, secret = world.stranger(), secrets.token_hex(32)
    digest = hashlib.sha256(secret.encode()).hexdigest()
    for in_token, sent in [(digest, secret), ("as it is", "as it is"), (digest, ""), (None, "")]:
        await sign_in(person, issuer.token(nonce=in_token), nonce=sent)
    for in_token, sent in [
        (digest, "another"),
        (digest, digest),  # Anyone with a copy of the token can read this.
        (digest.upper(), digest.upper()),
        (None, secret),
        (7, "7"),
        ("\ud800", "é"),
    ]:
        with refused("TOKEN_INVALID", saying="nonce"):
            await sign_in(person, issuer.token(nonce=in_token), nonce=sent)


async def test_an_operator_can_require_a_nonce(world, issuer):
    assert not (await world.stranger().GetServerInfo()).oidc_nonce_required
    await world.restart(oidc_nonce_required=True)
    assert (await world.stranger().GetServerInfo()).oidc_nonce_required
    token = issuer.token(nonce=hashlib.sha256(b"secret").hexdigest(), name="Lan")
    for each in (token, issuer.token(), issuer.token(nonce="")):
        with refused("TOKEN_INVALID", saying="nonce"):
            await sign_in(world.stranger(), each)
    async with Client(str(world.replicas[0].server.address)) as client:
        assert (await client.sign_in_with_oidc(token, nonce="secret")).name == "Lan"


async def test_an_anonymous_token_is_a_guests(world, issuer):
    anonymous, linked = world.stranger(), await world.guest(online=False)
    unlinked = await world.guest(online=False)
    player = await sign_in(anonymous, issuer.token("a", **ANONYMOUS))
    await sign_in(linked, issuer.token("b", **ANONYMOUS), link=True)
    await anonymous.RefreshSession(refresh_token=anonymous.session.refresh_token)

    await world.restart(guests_allowed=False)
    for subject, marks in [("a", ANONYMOUS), ("new", ANONYMOUS), ("new", {"is_anonymous": True})]:
        with refused("SIGN_IN_METHOD_DISABLED", saying="guests"):
            await sign_in(world.stranger(), issuer.token(subject, **marks))
    with refused("SIGN_IN_METHOD_DISABLED", saying="guests"):
        await sign_in(unlinked, issuer.token("c", **ANONYMOUS), link=True)
    for person in (anonymous, linked):
        with refused("SESSION_EXPIRED", saying="guests"):
            await person.RefreshSession(refresh_token=person.session.refresh_token)

    assert await sign_in(anonymous, issuer.token("a", **UPGRADED)) == player
    await anonymous.RefreshSession(refresh_token=anonymous.session.refresh_token)


async def test_a_session_that_the_first_release_left_unmarked_goes_on(world, issuer):
    person = world.stranger()
    await sign_in(person, issuer.token())
    await world.sql("UPDATE sessions SET anonymous = NULL")
    await world.restart(guests_allowed=False)
    await person.RefreshSession(refresh_token=person.session.refresh_token)


async def test_a_name_from_a_token_gives_away_no_address(world, issuer):
    address, long_name = "lan.tran@example.com", "Nguyễn Thị Phương Thảo"
    cases = [
        ({"nickname": "lan.tran", "name": address, "email": address}, "Player"),
        ({"nickname": "lan.tran", "name": address}, "Player"),
        ({"nickname": "lan.tran"}, "Player"),
        ({"preferred_username": "lan.tran"}, "Player"),
        ({"name": "Lan.Tran", "email": address}, "Player"),
        ({"name": "lan.tran", "nickname": "lan.tran"}, "Player"),
        ({"name": "lan.tran", "preferred_username": address, "given_name": "Lan"}, "Lan"),
        ({"name": "lan.tran\uff20example.com"}, "Player"),
        ({"name": "a" * 300 + "@example.com"}, "Player"),
        ({"name": "+1 555 0100"}, "Player"),
        ({"name": ["Lan"], "email": 7, "given_name": "a\0b"}, "Player"),
        ({"nickname": "lan.tran", "name": "Trần Lan"}, "Trần Lan"),
        ({"nickname": "Mèo", "name": "Mèo", "email": address}, "Mèo"),
        ({"name": "Đức", "email": "duc@example.com"}, "Đức"),
        ({"name": unicodedata.normalize("NFD", long_name)}, long_name),
        ({"name": "a" * 5000}, "a" * 24),
    ]
    for number, (claims, name) in enumerate(cases):
        player = await sign_in(world.stranger(), issuer.token(str(number), **claims))
        assert player.name == name, claims


@pytest.mark.parametrize("mistake", ["slash", "tenant", "path", "keys in the clear"])
async def test_a_mistyped_issuer_is_said_at_start_and_is_no_outage(world, issuer, logs, mistake):
    await world.stop_lobbies()
    setting, issuer.discovery, said = {
        "slash": (f"{issuer.url}/", {}, f'"{issuer.url}"'),
        "tenant": (issuer.url, {"issuer": f"{issuer.url}/{{tenantid}}"}, "one tenant"),
        "path": (f"{issuer.url}s", {}, "404"),
        "keys in the clear": (issuer.url, {"jwks_uri": "ftp://127.0.0.1/keys"}, "https"),
    }[mistake]
    await world.restart(oidc_issuer=setting)
    await check_issuer_as_at_start(world)
    assert said in logged(logs, "sign-in provider cannot be used")[0]["cause"]
    with refused("SIGN_IN_METHOD_DISABLED", saying=said):
        await sign_in(world.stranger(), issuer.token())
    await world.guest(online=False)
    assert not outages(logs)


async def test_an_issuer_that_is_put_right_needs_no_restart(world, issuer):
    issuer.discovery = {"issuer": f"{issuer.url}/"}
    await world.restart()
    person = world.stranger()
    with refused("SIGN_IN_METHOD_DISABLED"):
        await sign_in(person, issuer.token())
    issuer.discovery = {}
    await sign_in(person, issuer.token())


async def test_a_lobby_starts_while_the_issuer_is_down(world, issuer, logs):
    issuer.down = True
    await world.restart()
    await check_issuer_as_at_start(world)
    assert "503" in outages(logs)[0]
    issuer.down = False
    await sign_in(world.stranger(), issuer.token())
    await check_issuer_as_at_start(world)
    assert logged(logs, "sign-in provider found")[-1]["issuer"] == issuer.url


async def test_a_useless_key_set_does_not_replace_the_good_keys(world, issuer, monkeypatch):
    monkeypatch.setattr(oidc, "_SECONDS_BETWEEN_FETCHES", 0)
    person, [good] = world.stranger(), issuer.public_keys()
    await sign_in(person, issuer.token())
    await world.jump(601)
    for keys in (
        [],
        None,
        {},
        [good | {"use": "enc"}],
        [good | {"x": "AA"}, {"kty": "oct", "k": "AA"}, good | {"alg": ["ES256"]}, "key"],
        [good | {"kid": "too large", "padding": " " * 2**20}],
    ):
        issuer.key_set = json.dumps({"keys": keys}).encode()
        await sign_in(person, issuer.token())
    for issuer.key_set in (b"[]", b"<html>", b"[" * 100_000):
        await sign_in(person, issuer.token())

    issuer.key_set = json.dumps({"keys": ["junk", good | {"kid": "second"}]}).encode()
    await sign_in(person, issuer.token(key_id="second", signer=issuer.published["first"]))


async def test_an_answer_without_end_is_given_up(world, issuer, monkeypatch):
    monkeypatch.setattr(oidc, "_FETCH_SECONDS", 0.3)
    issuer.dripping = True
    await world.restart()
    with refused("UNAVAILABLE"):
        await sign_in(world.stranger(), issuer.token())


async def test_an_authority_in_the_systems_store_is_trusted(world, tmp_path, monkeypatch, logs):
    authority = Authority()
    with Issuer(*player_tls(tmp_path, authority.issue()).values()) as private:
        private.publish("first")
        await world.restart(oidc_issuer=private.url)
        with refused("UNAVAILABLE"):
            await sign_in(world.stranger(), private.token())
        assert "CERTIFICATE_VERIFY_FAILED" in outages(logs)[0]

        def load_system_store(context):
            context.load_verify_locations(cadata=authority.pem)

        monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", load_system_store)
        await world.restart()
        await sign_in(world.stranger(), private.token())
