"""A real Prometheus, which scrapes a cluster's pods as the PodMonitor says."""

import asyncio
import subprocess
from contextlib import asynccontextmanager, suppress

import httpx
import yaml

from tests.deploy.manifests import program, selects
from tests.support.processes import START_SECONDS, free_port


class Prometheus:
    def __init__(self, http):
        self._http = http

    async def query(self, expression):
        """The value of each series that has a number."""
        reply = (await self._http.get("/api/v1/query", params={"query": expression})).json()
        assert reply["status"] == "success", (expression, reply)
        values = [series["value"][1] for series in reply["data"]["result"]]
        return [float(value) for value in values if value != "NaN"]

    async def until(self, expression):
        """Wait until `expression` has data."""
        with suppress(TimeoutError):
            async with asyncio.timeout(START_SECONDS):
                while True:
                    with suppress(httpx.TransportError, ValueError):  # It is still starting.
                        if await self.query(expression):
                            return
                    await asyncio.sleep(0.3)
        raise AssertionError(f"no data for {expression}")


@asynccontextmanager
async def scraping(cluster, directory):
    monitor = cluster.manifests.find("PodMonitor", "tienlen")["spec"]
    [endpoint] = monitor["podMetricsEndpoints"]
    # The labels that the Prometheus Operator adds.
    targets = [
        {
            "targets": [pod.address(endpoint["port"])],
            "labels": {
                "job": pod.labels[monitor["jobLabel"]],
                "namespace": cluster.manifests.namespace,
                "pod": pod.name,
            },
        }
        for pod in cluster.ready()
        if selects(monitor["selector"], pod.labels)
    ]
    job = {"job_name": "pods", "scrape_interval": "2s", "static_configs": targets}
    (directory / "prometheus.yml").write_text(yaml.safe_dump({"scrape_configs": [job]}))
    address = f"127.0.0.1:{free_port()}"
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=warn"]
    command = [program("prometheus"), *flags, f"--web.listen-address={address}"]
    with subprocess.Popen(command, cwd=directory, env={}) as process:  # noqa: ASYNC220
        try:
            async with httpx.AsyncClient(
                base_url=f"http://{address}", timeout=30, trust_env=False
            ) as http:
                prometheus = Prometheus(http)
                await prometheus.until(f"sum(up) == {len(cluster.ready())}")
                yield prometheus
        finally:
            process.kill()
