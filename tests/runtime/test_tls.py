import time
from contextlib import asynccontextmanager

import grpc
import pytest
from cryptography.hazmat.primitives import serialization
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client import REGISTRY

from tests.runtime.certificates import Authority, mutual_tls, player_tls
from tests.runtime.test_server import SERVICE, Handlers
from tests.support.processes import free_port
from tienlen.v1.lobby_service_pb2 import ListLiveTablesRequest
from tienlen.v1.lobby_service_pb2_grpc import LobbyServiceStub
from tienlen_runtime import tls
from tienlen_runtime.channels import open_channel
from tienlen_runtime.errors import StartupError
from tienlen_runtime.server import Server
from tienlen_runtime.settings import ServiceSettings, load_settings

OURS, PUBLIC, STRANGER = Authority(), Authority("public"), Authority("stranger")
OK, UNAVAILABLE = grpc.StatusCode.OK, grpc.StatusCode.UNAVAILABLE


def settings_with(**values):
    return load_settings(ServiceSettings, listen="127.0.0.1:0", **values)


@asynccontextmanager
async def serving(**values):
    async with Server(settings_with(**values), {SERVICE: Handlers()}) as server:
        yield str(server.address)


def caller(trusted, secret=None):
    identity = [secret[name].encode() for name in ("tls.key", "tls.crt")] if secret else []
    return grpc.ssl_channel_credentials(trusted.pem.encode(), *identity)


async def outcome(address, credentials=None):
    async with open_channel(address, credentials) as channel:
        call = LobbyServiceStub(channel).ListLiveTables(ListLiveTablesRequest(), timeout=30)
        return await call.code()


async def test_players_need_tls_but_no_certificate(tmp_path):
    async with serving(**player_tls(tmp_path, PUBLIC.issue())) as address:
        assert await outcome(address, caller(PUBLIC)) == OK
        assert await outcome(address) == UNAVAILABLE


async def test_mutual_tls_admits_only_a_live_certificate_from_our_authority(tmp_path):
    async with serving(**mutual_tls(tmp_path, OURS.issue())) as address:
        assert await outcome(address, caller(OURS, OURS.issue("tienlen-lobby"))) == OK
        for secret in (None, STRANGER.issue(), OURS.issue(days=-1)):
            assert await outcome(address, caller(OURS, secret)) == UNAVAILABLE
        assert await outcome(address) == UNAVAILABLE


@pytest.mark.parametrize(
    ("shown", "code"),
    [
        (OURS.issue(), OK),
        (OURS.issue("another-name"), UNAVAILABLE),
        (STRANGER.issue() | {"ca.crt": OURS.pem}, UNAVAILABLE),
    ],
)
async def test_a_caller_checks_the_authority_and_name_of_its_server(tmp_path, shown, code):
    credentials = tls.mutual_client_credentials(settings_with(**mutual_tls(tmp_path, OURS.issue())))
    async with serving(**mutual_tls(tmp_path, shown)) as address:
        assert await outcome(address, credentials) == code


async def test_two_authorities_are_trusted_while_one_replaces_the_other(tmp_path):
    both = OURS.issue() | {"ca.crt": OURS.pem + STRANGER.pem}
    async with serving(**mutual_tls(tmp_path, both)) as address:
        for authority in (OURS, STRANGER):
            assert await outcome(address, caller(OURS, authority.issue())) == OK


async def test_players_services_and_probes_each_have_their_own_address(tmp_path):
    internal, probes = (f"127.0.0.1:{free_port()}" for _ in range(2))
    files = player_tls(tmp_path, PUBLIC.issue()) | mutual_tls(tmp_path, OURS.issue())
    async with serving(internal_listen=internal, health_listen=probes, **files) as public:
        assert await outcome(public, caller(PUBLIC)) == OK
        assert await outcome(internal, caller(OURS, OURS.issue())) == OK
        assert await outcome(internal, caller(OURS)) == UNAVAILABLE
        assert await outcome(probes) == grpc.StatusCode.UNIMPLEMENTED
        async with open_channel(probes) as channel:
            reply = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert reply.status == reply.SERVING


async def test_one_address_cannot_serve_both_players_and_services(tmp_path):
    files = player_tls(tmp_path, PUBLIC.issue()) | mutual_tls(tmp_path, OURS.issue())
    with pytest.raises(StartupError, match="set TIENLEN_INTERNAL_LISTEN"):
        async with serving(**files):
            pass


@pytest.mark.parametrize("kind", [player_tls, mutual_tls])
def test_tls_that_is_half_set_does_not_fall_back_to_plain_text(tmp_path, kind):
    files = kind(tmp_path, OURS.issue())
    for missing in files:
        with pytest.raises(StartupError, match=f"TIENLEN_{missing.upper()}.* together"):
            settings_with(**files | {missing: None})


def encrypted(pem):
    return (
        serialization.load_pem_private_key(pem.encode(), None)
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(b"password"),
        )
        .decode()
    )


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("tls.crt", lambda _: "", "CERTIFICATE_FILE: .* holds no PEM certificate"),
        ("ca.crt", lambda pem: pem[:100], "CA_FILE: .* holds no PEM certificate"),
        ("tls.key", lambda _: OURS.issue()["tls.key"], "KEY_FILE: .* is not the unencrypted"),
        ("tls.key", encrypted, "KEY_FILE: .* is not the unencrypted"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, spoil, complaint):
    secret = OURS.issue()
    settings = settings_with(**mutual_tls(tmp_path, secret | {name: spoil(secret[name])}))
    with pytest.raises(StartupError, match=f"^TIENLEN_MUTUAL_TLS_{complaint}"):
        tls.mutual_server_credentials(settings)


def test_a_missing_file_is_named(tmp_path):
    files = player_tls(tmp_path, PUBLIC.issue())
    files["tls_key_file"].unlink()
    with pytest.raises(StartupError, match=r"^TIENLEN_TLS_KEY_FILE: cannot read .*No such file"):
        tls.player_credentials(settings_with(**files))


def test_a_certificates_expiry_is_a_metric(tmp_path):
    tls.player_identity(settings_with(**player_tls(tmp_path, PUBLIC.issue(days=3))))
    labels = {"setting": "tls_certificate_file"}
    expiry = REGISTRY.get_sample_value("tienlen_certificate_expiry_timestamp_seconds", labels)
    assert expiry == pytest.approx(time.time() + 3 * 86400, abs=600)
