"""Turns every kind of failure into an error that a caller may see."""

from collections.abc import Mapping

import grpc
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from google.rpc.status_pb2 import Status
from protobuf.wkt import Any as ConnectAny

from tienlen_runtime.errors import OUTAGE_MESSAGE, REASON_TRAILER, ApiError
from tienlen_runtime.logs import log

_DETAILS_TRAILER = "grpc-status-details-bin"
# The two libraries spell one code differently.
_CONNECT_CODES = {grpc.StatusCode[c.name.replace("CANCELED", "CANCELLED")]: c for c in Code}
GRPC_CODES = {connect: code for code, connect in _CONNECT_CODES.items()}


class Refusal(ConnectError):
    """An error that carries a reason from `ErrorReason`."""

    def __init__(
        self, code: grpc.StatusCode, message: str, trailers: Mapping[str, str | bytes]
    ) -> None:
        packed = trailers.get(_DETAILS_TRAILER)
        details = Status.FromString(packed).details if isinstance(packed, bytes) else ()
        # connectrpc has a protobuf runtime of its own, and fails on Google's `Any`.
        converted = [ConnectAny(type_url=each.type_url, value=each.value) for each in details]
        super().__init__(_CONNECT_CODES[code], message, converted)
        self.reason = str(trailers[REASON_TRAILER])


def refusal(reason: str, message: str) -> Refusal:
    """One of the gateway's own refusals, in the form that the lobby gives its own."""
    error = ApiError(reason, message)
    return Refusal(error.code, error.message, dict(error.trailers()))


def public_error(error: Exception) -> ConnectError:
    """What the caller is told of `error`. It never names an internal address."""
    match error:
        case Refusal():
            return error
        case grpc.aio.AioRpcError():
            return _from_lobby(error)
        case ConnectError(code=Code.INVALID_ARGUMENT | Code.UNIMPLEMENTED | Code.INTERNAL):
            # connectrpc could not read the request: bad framing, encoding or JSON.
            # Its account may quote the JSON, where an escape can spell half a surrogate pair.
            cause = " ".join(error.message.encode(errors="replace").decode().split())
            cause = cause.removeprefix("unmarshal message: ")
            return refusal("INVALID_REQUEST", f"The request cannot be read: {cause}")
        case ConnectError(code=Code.RESOURCE_EXHAUSTED):
            return refusal("LIMIT_REACHED", f"The request is too large: {error.message} bytes.")
        case ConnectError():
            return error
    log.error("unexpected failure", exc_info=error)
    return refusal("INTERNAL", "Something went wrong on the server.")


def _from_lobby(error: grpc.aio.AioRpcError) -> ConnectError:
    trailers = dict(error.trailing_metadata() or ())
    if REASON_TRAILER in trailers:
        return Refusal(error.code(), error.details() or "", trailers)
    # Without a reason the text is gRPC's own, and may name the lobby's address.
    log.debug("outgoing call failed", code=error.code().name, cause=error.details())
    match error.code():
        case grpc.StatusCode.DEADLINE_EXCEEDED:
            return ConnectError(Code.DEADLINE_EXCEEDED, "The server did not answer in time.")
        case grpc.StatusCode.UNIMPLEMENTED:
            return ConnectError(Code.UNIMPLEMENTED, "This server does not offer that call.")
        case grpc.StatusCode.RESOURCE_EXHAUSTED:
            return refusal("LIMIT_REACHED", "The request is too large.")
    return refusal("UNAVAILABLE", OUTAGE_MESSAGE)
