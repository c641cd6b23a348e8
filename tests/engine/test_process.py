import asyncio
import json
import os
import sys

from tienlen.v1 import engine_pb2, engine_pb2_grpc
from tienlen_runtime.channels import open_channel


async def test_the_module_serves_until_it_is_terminated() -> None:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tienlen_engine"),
        env=os.environ | {"TIENLEN_LISTEN": "127.0.0.1:0"},
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        assert process.stderr is not None
        address = ""
        while not address:
            line = await process.stderr.readline()
            assert line, "the engine stopped before it served"
            address = json.loads(line).get("address") if line.startswith(b"{") else ""
        async with open_channel(address) as channel:
            engine = engine_pb2_grpc.EngineServiceStub(channel)
            response = await engine.ResolveRules(engine_pb2.ResolveRulesRequest(seats=4))
        assert response.rules.HasField("frozen")
    finally:
        process.terminate()
        await process.communicate()
    assert process.returncode == 0
