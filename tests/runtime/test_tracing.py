import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from tests.runtime.collector import Collector
from tests.runtime.test_server import SERVICE, Handlers
from tests.support.processes import Service, free_port
from tienlen.v1 import lobby_service_pb2 as api
from tienlen.v1.engine_pb2 import ResolveRulesRequest
from tienlen.v1.engine_pb2_grpc import EngineServiceStub
from tienlen.v1.lobby_service_pb2_grpc import LobbyServiceStub
from tienlen_lobby.batcher import Batcher
from tienlen_lobby.tasks import Tasks
from tienlen_runtime import channels, tracing
from tienlen_runtime.errors import ApiError
from tienlen_runtime.otel import export_traces
from tienlen_runtime.server import Server
from tienlen_runtime.settings import ServiceSettings


@pytest.fixture
def collector():
    with Collector() as running:
        yield running


@asynccontextmanager
async def traced(url, share=1):
    """A stub for a server in this process. Every span has been sent when the block ends."""
    with export_traces("test", url, share):
        async with (
            Server(ServiceSettings(listen="127.0.0.1:0"), {SERVICE: Handlers()}) as server,
            channels.open_channel(str(server.address)) as channel,
        ):
            yield LobbyServiceStub(channel)


async def list_tables(stub):
    await channels.call(stub.ListLiveTables, api.ListLiveTablesRequest(), timeout=30)


@pytest.mark.parametrize("path", ["", "/", "/v1/traces"])
async def test_a_trace_crosses_to_the_next_service(collector, path):
    async with traced(collector.url + path) as stub:
        with tracing.active.handle("first"):
            await list_tables(stub)
    [served] = collector.named("/ListLiveTables")
    names = [name for _, name in collector.lineage(served)]
    assert names == ["first", "ListLiveTables", "tienlen.v1.LobbyService/ListLiveTables"]


async def test_background_calls_start_no_trace(collector):
    async with traced(collector.url) as stub:
        await list_tables(stub)
    assert collector.received == []


@pytest.mark.parametrize(("share", "spans"), [(0, 0), (1, 1)])
async def test_a_call_with_a_garbled_trace_header_is_traced_by_the_share(collector, share, spans):
    async with traced(collector.url, share) as stub:
        await stub.ListLiveTables(api.ListLiveTablesRequest(), metadata=[("traceparent", "00-x")])
    assert len(collector.received) == spans


async def test_a_span_keeps_a_reason_but_no_message_and_only_a_fault_is_an_error(collector):
    async with traced(collector.url) as stub:
        for rpc, request in (
            (stub.JoinPrivateTable, api.JoinPrivateTableRequest(code="private detail")),
            (stub.PlayComputer, api.PlayComputerRequest()),
        ):
            with pytest.raises(ApiError), tracing.active.handle("first"):
                await channels.call(rpc, request, timeout=30)
    [refused], [crashed] = collector.named("/JoinPrivateTable"), collector.named("/PlayComputer")
    assert "TABLE_FULL" in str(refused)
    assert refused.status.code == refused.status.STATUS_CODE_UNSET
    assert crashed.status.code == crashed.status.STATUS_CODE_ERROR
    assert "private detail" not in str(collector.received)


async def test_every_caller_in_a_batch_can_be_followed_to_the_shared_call(collector):
    async with traced(collector.url) as stub:

        async def run_batch(items):
            await list_tables(stub)
            return items

        batcher = Batcher(run_batch, Tasks(), size=3)

        async def submit(name):
            with tracing.active.handle(name):
                await batcher.submit(name)

        async def submit_untraced():
            await batcher.submit("untraced")

        # Two batches: an untraced caller with `a` and `b`, and then `c` alone.
        await asyncio.gather(submit_untraced(), *map(submit, "abc"))

    calls = [collector.lineage(span) for span in collector.named("/ListLiveTables")]
    assert sorted(line[0][1] for line in calls) == ["a", "c"]
    shared = {collector.lineage(span)[0][1]: span for span in collector.named("run_batch")}
    links = {name: [link.span_id for link in span.links] for name, span in shared.items()}
    assert links == {"a": [shared["b"].span_id], "b": [shared["a"].span_id], "c": []}


async def test_a_service_answers_and_stops_cleanly_with_its_collector_down(tmp_path):
    settings = {"tracing_endpoint": f"http://127.0.0.1:{free_port()}", "tracing_share": 1}
    with Service("engine", tmp_path, **settings) as engine:
        async with channels.open_channel(engine.wait_ready().address) as channel:
            await EngineServiceStub(channel).ResolveRules(ResolveRulesRequest(seats=2), timeout=30)
        assert engine.stop() == 0


def run_python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_opentelemetry_is_not_loaded_while_tracing_is_off():
    code = "import sys, tienlen_lobby.server; print('opentelemetry' in sys.modules)"
    assert run_python(code).stdout == "False\n"


def test_tracing_without_the_extra_says_what_to_install():
    done = run_python(
        "import sys; sys.modules['opentelemetry'] = None\n"
        "import tienlen_engine.server as s; s.main()",
        TIENLEN_TRACING_ENDPOINT=f"http://127.0.0.1:{free_port()}",
    )
    assert done.returncode == 1
    assert done.stderr.endswith("install with the `tracing` extra\n")
