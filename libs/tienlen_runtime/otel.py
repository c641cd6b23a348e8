"""Tracing with OpenTelemetry, which is imported only when an endpoint is set."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import ParentBasedTraceIdRatio
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from tienlen_runtime import tracing

_HEADER = "traceparent"
# Sent outside a recorded trace, so that the next service does not start one halfway through.
_UNSAMPLED = f"00-{1:032x}-{1:016x}-00"
_TRACES_PATH = "/v1/traces"
# A collector that is down delays shutdown by this long for each batch of spans still queued.
_EXPORT_SECONDS = 2
# The other codes are the caller's doing, such as an illegal move.
_FAULTS = ("DEADLINE_EXCEEDED", "INTERNAL", "UNAVAILABLE")
_W3C = TraceContextTextMapPropagator()


@contextmanager
def export_traces(service: str, endpoint: str, share: float) -> Iterator[None]:
    """Trace inside the block, and send what is left at its end."""
    origin = {"service.name": f"tienlen-{service}", "service.instance.id": socket.gethostname()}
    provider = TracerProvider(ParentBasedTraceIdRatio(share), Resource.create(origin))
    url = endpoint.rstrip("/").removesuffix(_TRACES_PATH) + _TRACES_PATH
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, timeout=_EXPORT_SECONDS)))
    tracing.active = Recording(provider.get_tracer("tienlen"))
    try:
        yield
    finally:
        tracing.active = tracing.Tracing()
        provider.shutdown()


class Recording(tracing.Tracing):
    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer

    def handle(self, method: str, header: Callable[[str], str] | None = None) -> tracing.Scope:
        caller = _W3C.extract({_HEADER: header(_HEADER) if header else ""}, Context())
        return _current(self._tracer.start_span(method, caller, SpanKind.SERVER))

    def send(self, method: str) -> tracing.Scope:
        if not _is_sampled(trace.get_current_span()):
            return super().send(method)
        return _current(self._tracer.start_span(method, kind=SpanKind.CLIENT))

    @contextmanager
    def share(self, name: str, places: Sequence[object]) -> Iterator[None]:
        """A span has one parent, so the work goes in the first caller's trace.

        Each other trace gets a span of the same name, and the two link to each other.
        """
        callers = [place for place in places if isinstance(place, Span) and _is_sampled(place)]
        spans = [self._tracer.start_span(name, trace.set_span_in_context(c)) for c in callers]
        with ExitStack() as ending:
            for span in spans:
                span.set_attribute("tienlen.batch_size", len(places))
            for other in spans[1:]:
                ending.callback(other.end)
                other.add_link(spans[0].get_span_context())
                spans[0].add_link(other.get_span_context())
            # Even with no span, the task leaves the trace of whichever caller started it.
            with _current(spans[0] if spans else trace.INVALID_SPAN):
                yield

    def place(self) -> object:
        return trace.get_current_span()

    def refuse(self, code: str, reason: str) -> None:
        span = trace.get_current_span()
        if span.is_recording():
            span.set_attributes({"rpc.response.status_code": code, "tienlen.reason": reason})
            if code in _FAULTS:
                span.set_status(StatusCode.ERROR)

    def headers(self) -> tuple[tuple[str, str], ...]:
        carrier: dict[str, str] = {}
        if _is_sampled(trace.get_current_span()):
            _W3C.inject(carrier)
        return ((_HEADER, carrier.get(_HEADER, _UNSAMPLED)),)

    def trace_id(self) -> str:
        span = trace.get_current_span()
        return trace.format_trace_id(span.get_span_context().trace_id) if _is_sampled(span) else ""


def _is_sampled(span: Span) -> bool:
    """Unlike `is_recording`, true after a span ends: a computer answers after the call returns."""
    return span.get_span_context().trace_flags.sampled


def _current(span: Span) -> tracing.Scope:
    return trace.use_span(
        span, end_on_exit=True, record_exception=False, set_status_on_exception=False
    )
