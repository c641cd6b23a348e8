"""Bad arguments, and addresses where no lobby answers."""

import asyncio
import math
import socket

import grpc
import pytest

import tienlen
from tests.support.processes import free_port
from tienlen._channel import grpc_target

BRIEF = tienlen.Patience(first_contact=0.5)
ENDLESS = tienlen.Patience(first_contact=math.inf, total=math.inf, timeout=600)


@pytest.fixture
def mute_address():
    """It accepts connections and never says a word, as a frozen server does."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize(
    ("typed", "tls", "target"),
    [
        (" localhost:7000\n", False, "localhost:7000"),
        ("localhost", False, "localhost:7400"),
        ("localhost", True, "localhost:443"),
        ("[::1]", False, "[::1]:7400"),
        ("ipv4:127.0.0.1:1,127.0.0.1:2", False, "ipv4:127.0.0.1:1,127.0.0.1:2"),
        ("dns:///localhost:1", False, "dns:///localhost:1"),
    ],
)
def test_addresses_are_read_as_typed(typed, tls, target):
    assert grpc_target(typed, tls=tls) == target


@pytest.mark.parametrize(
    "address", ["", "http://localhost:8080", "localhost:0", "localhost:99999", "localhost:x", "a b"]
)
def test_a_malformed_address_is_refused_at_once(address):
    with pytest.raises(tienlen.InvalidRequestError, match="HOST:PORT"):
        tienlen.Client(address)


@pytest.mark.parametrize(
    "bound", [{"total": 0}, {"timeout": -1}, {"timeout": math.inf}, {"first_contact": math.nan}]
)
def test_impossible_patience_is_refused_by_name(bound):
    with pytest.raises(tienlen.InvalidRequestError, match=next(iter(bound))):
        tienlen.Patience(**bound)


async def test_a_closed_port_gives_one_line_that_names_it():
    address, states = f"127.0.0.1:{free_port()}", []
    async with tienlen.Client(address, patience=BRIEF, on_state=states.append) as client:
        with pytest.raises(tienlen.UnavailableError, match=f"^Cannot reach .* {address}: .*$"):
            await client.server_info()
        assert states == [tienlen.ConnectionState.DISCONNECTED]


async def test_a_mute_server_is_given_up_on(mute_address):
    async with tienlen.Client(mute_address, patience=BRIEF) as client:
        with pytest.raises(tienlen.UnavailableError, match="did not answer in time"):
            await client.server_info()


async def test_a_server_that_is_no_lobby_is_a_server_error():
    server = grpc.aio.server()
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with tienlen.Client(f"127.0.0.1:{port}", patience=ENDLESS) as client:
            with pytest.raises(tienlen.ServerError) as raised:
                await client.server_info()
    finally:
        await server.stop(None)
    assert raised.value.reason == "UNIMPLEMENTED"


async def test_a_cancellation_that_was_asked_for_is_not_retried(mute_address):
    async with tienlen.Client(mute_address, patience=ENDLESS) as client:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.server_info(), 0.1)


async def test_closing_ends_calls_in_flight_and_refuses_new_ones(mute_address):
    client = tienlen.Client(mute_address, patience=ENDLESS)
    in_flight = asyncio.create_task(client.server_info())
    await asyncio.sleep(0.05)
    await client.close()
    for call in (in_flight, client.server_info()):
        with pytest.raises(tienlen.UnavailableError, match="is closed"):
            await call


async def test_calls_need_a_sign_in(mute_address):
    async with tienlen.Client(mute_address) as client:
        with pytest.raises(tienlen.SignInError, match="Sign in first"):
            await client.profile()
        with pytest.raises(tienlen.SignInError, match="Sign in first"):
            await anext(client.watch_lobby())
