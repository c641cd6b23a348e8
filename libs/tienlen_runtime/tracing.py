"""Following a call across services. Tracing is off until the process replaces `active`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

Scope = AbstractContextManager[object]

_NO_SCOPE = nullcontext()


class Tracing:
    """Records nothing and imports nothing. `otel.Recording` does the real work."""

    def handle(self, method: str, header: Callable[[str], str] | None = None) -> Scope:
        """A span for an incoming call: in the trace that its headers name, or else in a new one."""
        return _NO_SCOPE

    def send(self, method: str) -> Scope:
        """A span for an outgoing call, when it is part of a trace."""
        return _NO_SCOPE

    def share(self, name: str, places: Sequence[object]) -> Scope:
        """A span for work done once for several callers, each of which gives its `place()`."""
        return _NO_SCOPE

    def place(self) -> object:
        """Where the running task is in its trace."""
        return None

    def refuse(self, code: str, reason: str) -> None:
        """Mark the current span as failed. No message is kept, since one may name live cards."""

    def headers(self) -> tuple[tuple[str, str], ...]:
        """The metadata that carries the trace to the next service."""
        return ()

    def trace_id(self) -> str:
        """The current trace's id, or nothing when it is not being recorded."""
        return ""


active = Tracing()
