import asyncio
import re
import socket
from pathlib import Path

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from prometheus_client import REGISTRY

from tienlen.v1 import lobby_service_pb2 as api
from tienlen.v1.lobby_service_pb2_grpc import LobbyServiceStub
from tienlen_runtime import channels
from tienlen_runtime.errors import STATUS_CODES, ApiError, StartupError
from tienlen_runtime.logs import adopt_request_id, request_id
from tienlen_runtime.server import Server
from tienlen_runtime.settings import ServiceSettings, load_settings

SERVICE = api.DESCRIPTOR.services_by_name["LobbyService"]


class Handlers:
    """A stand-in service, to see what the runtime does around any handler."""

    def __getattr__(self, name):
        return self.crash

    async def crash(self, request, call):
        raise KeyError("private detail")

    async def JoinPrivateTable(self, request, call):
        raise ApiError("TABLE_FULL", f"Bàn {request.code} đã đầy.")

    async def ListLiveTables(self, request, call):
        return api.ListLiveTablesResponse(next_page_token=request_id.get())

    async def WatchLobby(self, request, call):
        yield api.WatchLobbyResponse()
        await asyncio.Event().wait()


def new_server(listen="127.0.0.1:0"):
    settings = ServiceSettings(listen=listen, shutdown_grace_seconds=600)
    return Server(settings, {SERVICE: Handlers()})


@pytest.fixture
async def channel():
    async with new_server() as server, channels.open_channel(str(server.address)) as channel:
        yield channel


async def failure(call):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await call
    return caught.value


async def test_a_refusal_carries_its_reason_in_details_and_in_a_plain_trailer(channel):
    request = api.JoinPrivateTableRequest(code="A")
    error = await failure(LobbyServiceStub(channel).JoinPrivateTable(request))
    assert (error.code(), error.details()) == (grpc.StatusCode.FAILED_PRECONDITION, "Bàn A đã đầy.")
    assert error.trailing_metadata()["tienlen-reason"] == "TABLE_FULL"
    info = ErrorInfo()
    Status.FromString(error.trailing_metadata()["grpc-status-details-bin"]).details[0].Unpack(info)
    assert info == ErrorInfo(reason="TABLE_FULL", domain="tienlen")


async def test_a_refusal_that_quotes_a_huge_input_still_arrives(channel):
    request = api.JoinPrivateTableRequest(code="🂡" * 10_000)
    error = await failure(LobbyServiceStub(channel).JoinPrivateTable(request))
    assert error.trailing_metadata()["tienlen-reason"] == "TABLE_FULL"


async def test_a_crash_is_internal_counted_and_says_nothing_private(channel):
    labels = {
        "grpc_service": SERVICE.full_name,
        "grpc_method": "PlayComputer",
        "grpc_code": "INTERNAL",
    }
    before = REGISTRY.get_sample_value("tienlen_rpc_calls_total", labels) or 0
    error = await failure(LobbyServiceStub(channel).PlayComputer(api.PlayComputerRequest()))
    assert error.code() == grpc.StatusCode.INTERNAL
    assert "private" not in error.details()
    assert REGISTRY.get_sample_value("tienlen_rpc_calls_total", labels) == before + 1


async def test_undecodable_bytes_are_an_invalid_argument(channel):
    error = await failure(channel.unary_unary(f"/{SERVICE.full_name}/PlayComputer")(b"\xff\xff"))
    assert error.code() == grpc.StatusCode.INVALID_ARGUMENT


async def test_the_request_id_crosses_to_the_next_service(channel):
    adopt_request_id("move-17")
    rpc = LobbyServiceStub(channel).ListLiveTables
    reply = await channels.call(rpc, api.ListLiveTablesRequest(), timeout=30)
    assert reply.next_page_token == "move-17"


@pytest.mark.parametrize("offered", ["", "line\nbreak", "Đức", "x" * 65])
def test_an_unsafe_request_id_is_replaced(offered):
    assert re.fullmatch("[0-9a-f]{16}", adopt_request_id(offered))


async def test_an_unreachable_service_is_unavailable_without_its_address():
    async with new_server() as server:
        pass
    async with channels.open_channel(str(server.address)) as channel:
        rpc = LobbyServiceStub(channel).ListLiveTables
        with pytest.raises(ApiError) as caught:
            await channels.call(rpc, api.ListLiveTablesRequest(), timeout=30)
    assert caught.value.reason == "UNAVAILABLE"
    assert "127.0.0.1" not in caught.value.message


async def test_stopping_ends_open_streams_without_waiting_out_the_grace():
    async with new_server() as server:
        channel = channels.open_channel(str(server.address))
        stream = LobbyServiceStub(channel).WatchLobby(api.WatchLobbyRequest())
        await stream.read()
    error = await failure(stream.read())
    await channel.close()
    assert error.trailing_metadata()["tienlen-reason"] == "UNAVAILABLE"


async def test_liveness_stays_green_while_readiness_does_not():
    async with new_server() as server, channels.open_channel(str(server.address)) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check

        async def serving(name):
            reply = await check(health_pb2.HealthCheckRequest(service=name))
            return reply.status == reply.SERVING

        assert await serving("")
        await server.set_ready(False)
        assert not await serving("")
        assert not await serving(SERVICE.full_name)
        assert await serving("liveness")


async def test_reflection_lists_the_service(channel):
    ask = reflection_pb2.ServerReflectionRequest(list_services="")
    replies = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo([ask])
    [reply] = [reply async for reply in replies]
    assert SERVICE.full_name in [each.name for each in reply.list_services_response.service]


async def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(StartupError, match=f"{address}: Address already in use"):
            async with new_server(address):
                pass


def test_a_bad_setting_is_named_without_its_value(monkeypatch):
    monkeypatch.setenv("TIENLEN_LISTEN", "hunter2")
    with pytest.raises(StartupError, match=r"^TIENLEN_LISTEN: write it as HOST:PORT") as caught:
        load_settings(ServiceSettings)
    assert "hunter2" not in str(caught.value)


def test_settings_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("TIENLEN_LISTEN", " [::]:7400 ")
    monkeypatch.setenv("TIENLEN_LOG_LEVEL", "DEBUG")
    monkeypatch.setenv("TIENLEN_METRICS_LISTEN", "")
    monkeypatch.setenv("TIENLEN_LOBBY_PORT", "tcp://lobby:7400")
    settings = load_settings(ServiceSettings)
    assert str(settings.listen) == "[::]:7400"
    assert (settings.log_level, settings.metrics_listen) == ("debug", None)


def test_each_reason_has_the_status_code_that_the_contract_documents():
    contract = (Path(__file__).parents[2] / "protos/tienlen/v1/errors.proto").read_text()
    entries = re.findall(r"// ([A-Z_]+): .*\n(?: *//.*\n)* *ERROR_REASON_(\w+)", contract)
    documented = {reason: code for code, reason in entries}
    assert documented == {reason: code.name for reason, code in STATUS_CODES.items()}
