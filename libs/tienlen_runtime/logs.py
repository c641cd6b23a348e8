"""Structured logs, and the request id that ties one call's lines together across services."""

import logging
import re
import secrets
import sys
from contextvars import ContextVar

import structlog
from structlog.typing import EventDict, FilteringBoundLogger, Processor, WrappedLogger

from tienlen_runtime import tracing
from tienlen_runtime.settings import ServiceSettings

REQUEST_ID_HEADER = "x-request-id"
request_id: ContextVar[str] = ContextVar("request_id", default="")

log: FilteringBoundLogger = structlog.get_logger()

_USABLE_ID = re.compile(r"[\w.:=+/-]{1,64}", re.ASCII)


def adopt_request_id(offered: str = "") -> str:
    """Make the caller's id current if it is safe in a header and a log, or else a new one."""
    chosen = offered if _USABLE_ID.fullmatch(offered) else secrets.token_hex(8)
    request_id.set(chosen)
    return chosen


def configure_logs(service: str, settings: ServiceSettings) -> None:
    """Send our logs, and those of libraries, to standard error in one format."""

    def add_origin(_logger: WrappedLogger, _level: str, line: EventDict) -> EventDict:
        line["service"] = service
        if current := request_id.get():
            line["request_id"] = current
        if trace_id := tracing.active.trace_id():
            line["trace_id"] = trace_id
        return line

    on_terminal = settings.log_format == "auto" and sys.stderr.isatty()
    # Tracebacks are formatted first, plainly: rich ones would show locals, such as live hands.
    # Both renderers escape values, so users' text cannot forge a line or drive a terminal.
    processors: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        add_origin,
        structlog.processors.format_exc_info,
    ]
    renderer: Processor = structlog.processors.JSONRenderer()
    if on_terminal or settings.log_format == "console":
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(),
            repr_native_str=True,
            exception_formatter=structlog.dev.plain_traceback,
        )
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    structlog.configure(
        processors=[*processors, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )

    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=processors)
    )
    # Below warnings, database drivers log their parameters.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
