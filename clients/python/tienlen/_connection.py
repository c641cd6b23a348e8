"""Calls and streams that outlast faults: retries, request ids, fresh tokens and resuming."""

import asyncio
import time
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from google.protobuf.message import Message

from tienlen._channel import METHODS, Channel, Response
from tienlen._errors import SignInError, TienlenError, UnavailableError
from tienlen._patience import Patience, Tries
from tienlen.v1 import account_service_pb2 as accounts
from tienlen.v1.lobby_service_pb2 import WatchLobbyResponse
from tienlen.v1.table_service_pb2 import WatchTableResponse

Update = TypeVar("Update", WatchLobbyResponse, WatchTableResponse)

# Two missed heartbeats, and some slack so that the second is not merely late.
_SILENT_INTERVALS = 2.2
_SOON_LIFTED = ("OVERLOADED", "RATE_LIMITED")


class ConnectionState(Enum):
    """What a status line should say. Routine resumes and token refreshes do not change it."""

    CONNECTING = "connecting"
    """The server has not answered yet."""
    CONNECTED = "connected"
    """The last call or stream was answered."""
    RECONNECTING = "reconnecting"
    """The server stopped answering, and the client is trying again."""
    DISCONNECTED = "disconnected"
    """Patience ran out, or the client was closed. Unless it was closed, a new call tries afresh."""


@dataclass(frozen=True)
class Exchange:
    """How one try of a call ended, or one message or failure of a stream."""

    method: str
    """The RPC's name, such as "MakeMove"."""
    request: Message
    """The same object for each try of a call, and for each message until a stream is resumed."""
    outcome: Message | TienlenError


class Connection:
    """One player's way to the server."""

    def __init__(
        self,
        channel: Channel,
        patience: Patience,
        on_state: Callable[[ConnectionState], None] | None,
        on_exchange: Callable[[Exchange], None] | None,
    ) -> None:
        self.session: accounts.Session | None = None
        self.state = ConnectionState.CONNECTING
        self._channel = channel
        self._patience = patience
        self._on_state = on_state
        self._on_exchange = on_exchange
        self._has_answered = False
        self._refreshing = asyncio.Lock()
        self._heartbeat_seconds = 0.0
        self._server_clock_lead = time.time() - time.monotonic()

    def signed_in(self) -> accounts.Session:
        if self.session is None:
            raise SignInError("TOKEN_MISSING", "Sign in first.")
        return self.session

    def server_time(self) -> float:
        """Seconds since 1970 by the server's clock, as of the last message of a stream."""
        return time.monotonic() + self._server_clock_lead

    async def call(
        self,
        request: Message,
        kind: type[Response],
        *,
        signed: bool = True,
        tries: Tries | None = None,
    ) -> Response:
        """Make a unary call. Every try carries the same request id, so it takes effect once."""
        if "request_id" in request.DESCRIPTOR.fields_by_name:
            request.MergeFrom(type(request)(request_id=uuid.uuid4().hex))  # type: ignore[call-arg]
        awaits_contact = tries is None and not self._has_answered
        tries = tries or self._new_tries()
        refreshed, timeout = False, self._patience.timeout
        while True:
            token = self.signed_in().access_token if signed else ""
            timeout, began = min(timeout, tries.seconds_left()), time.monotonic()
            try:
                response = await self._channel.call(request, kind, token, timeout)
            except TienlenError as error:
                self._note(request, error)
                if awaits_contact and self._has_answered:  # A refusal shows that it is there.
                    awaits_contact, tries = False, self._new_tries()
                # With a fixed timeout, a server whose queue is longer would never finish a call.
                if time.monotonic() - began >= timeout:
                    timeout *= 2
                refreshed = await self._recover(error, tries, token, refreshed)
            else:
                self._note(request, response)
                return response

    async def follow(
        self, next_request: Callable[[], Message], kind: type[Update]
    ) -> AsyncGenerator[Update, None]:
        """Yield a stream's messages until it ends with OK, reopening it with `next_request()`."""
        self.signed_in()
        silence = _SILENT_INTERVALS * await self._heartbeat_interval()
        tries: Tries | None = self._new_tries()
        refreshed = False
        while True:
            request, token = next_request(), self.signed_in().access_token
            first_within = min(silence, tries.seconds_left()) if tries else silence
            stream = self._channel.stream(
                request, kind, token, first_within=first_within, silence=silence
            )
            try:
                async with aclosing(stream):
                    async for message in stream:
                        tries, refreshed = None, False
                        sent = message.server_time.ToMilliseconds() / 1000
                        self._server_clock_lead = sent - time.monotonic()
                        self._note(request, message)
                        if message.WhichOneof("update"):
                            yield message
                return
            except TienlenError as error:
                self._note(request, error)
                tries = tries or self._new_tries()
                refreshed = await self._recover(error, tries, token, refreshed)

    async def close(self) -> None:
        await self._channel.close()
        self._enter(ConnectionState.DISCONNECTED)

    async def _recover(
        self, error: TienlenError, tries: Tries, token: str, refreshed: bool
    ) -> bool:
        """Prepare another try, or raise. Return whether these tries have refreshed the token."""
        # A token is also invalid once its signing key is retired, which one refresh mends.
        if token and error.reason in ("TOKEN_EXPIRED", "TOKEN_INVALID"):
            if refreshed and (error.reason == "TOKEN_INVALID" or not await tries.pause()):
                raise error
            await self._refresh(token, tries)
            return True
        passing = isinstance(error, UnavailableError) or error.reason in _SOON_LIFTED
        if not passing or self._channel.closed:
            raise error
        if not await tries.pause():
            if isinstance(error, UnavailableError):
                self._enter(ConnectionState.DISCONNECTED)
            raise error
        return refreshed

    async def _refresh(self, refused_token: str, tries: Tries) -> None:
        async with self._refreshing:
            session = self.signed_in()
            if session.access_token != refused_token:
                return
            request = accounts.RefreshSessionRequest(refresh_token=session.refresh_token)
            kind = accounts.RefreshSessionResponse
            response = await self.call(request, kind, signed=False, tries=tries)
            # A sign-in that finished meanwhile wins.
            if self.session is session:
                self.session = response.session

    async def _heartbeat_interval(self) -> float:
        if not self._heartbeat_seconds:
            request, kind = accounts.GetServerInfoRequest(), accounts.GetServerInfoResponse
            limits = (await self.call(request, kind, signed=False)).limits
            self._heartbeat_seconds = limits.heartbeat_interval.ToMilliseconds() / 1000
        return self._heartbeat_seconds

    def _new_tries(self) -> Tries:
        seconds = self._patience.total
        if not self._has_answered:
            seconds = min(seconds, self._patience.first_contact)
        return Tries(seconds, self._patience.longest_pause)

    def _note(self, request: Message, outcome: Message | TienlenError) -> None:
        if self._on_exchange:
            self._on_exchange(Exchange(METHODS[request.DESCRIPTOR].name, request, outcome))
        if self._channel.closed:
            return
        if not isinstance(outcome, UnavailableError) or outcome.reason != "UNAVAILABLE":
            self._has_answered = True
            self._enter(ConnectionState.CONNECTED)
        elif self._has_answered:
            self._enter(ConnectionState.RECONNECTING)

    def _enter(self, state: ConnectionState) -> None:
        if state is not self.state:
            self.state = state
            if self._on_state:
                self._on_state(state)
