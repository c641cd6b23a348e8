"""An OTLP/HTTP collector on loopback, which keeps the spans that it is sent."""

import asyncio
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span


class Received(NamedTuple):
    service: str
    span: Span


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.path != "/v1/traces":
            self.send_error(404)
            return
        for origin in ExportTraceServiceRequest.FromString(body).resource_spans:
            attributes = {each.key: each.value.string_value for each in origin.resource.attributes}
            spans = [span for scope in origin.scope_spans for span in scope.spans]
            self.server.received += [Received(attributes["service.name"], span) for span in spans]
        self.send_response(200)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Collector(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.received = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def named(self, suffix):
        return [each.span for each in self.received if each.span.name.endswith(suffix)]

    def lineage(self, span):
        """The service and name of each span from the trace's root down to `span`.

        It is empty while one of them has yet to arrive.
        """
        known = {each.span.span_id: each for each in self.received}
        line, next_id = [], span.span_id
        while next_id in known:
            service, span = known[next_id]
            line.insert(0, (service, span.name))
            next_id = span.parent_span_id
        return [] if next_id else line

    async def until_lineage(self, suffix, root):
        """Wait for a span with this name in a trace that began with `root`, and give both."""
        async with asyncio.timeout(60):
            while True:
                for span in self.named(suffix):
                    if (line := self.lineage(span)) and line[0] == root:
                        return span, line
                await asyncio.sleep(0.1)
