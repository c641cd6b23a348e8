"""One open stream's place: what would wake it, and what it was last told."""

import asyncio
import math
import random
import time

_RESUMED_LOBBY_SECONDS = (2, 8)


class Reader:
    def __init__(self, player_id: str, heartbeat_seconds: float) -> None:
        self.player_id = player_id
        self.woken = asyncio.Event()
        self.lobby_changed = True
        self.lobby_sent: bytes | None = None
        self.sent_at = time.monotonic()
        self._heartbeat_seconds = heartbeat_seconds
        self._alarm: asyncio.TimerHandle | None = None

    def note_lobby_change(self) -> None:
        self.lobby_changed = True
        self.woken.set()

    def put_off_lobby(self) -> None:
        """Open with a heartbeat, and read the lobby in a few seconds.

        When a replica dies its streams all resume at once, and their tables should come first.
        """
        self.lobby_changed = False
        self.sent_at = -math.inf
        delay = random.uniform(*_RESUMED_LOBBY_SECONDS)
        asyncio.get_running_loop().call_later(delay, self.note_lobby_change)

    def until_heartbeat(self) -> float:
        return self.sent_at + self._heartbeat_seconds - time.monotonic()

    async def rest(self) -> None:
        """Wait for news, or until a heartbeat may be due."""
        # An alarm that news has made early is left to ring, which is cheaper than moving it.
        if self._alarm is None:
            self._alarm = asyncio.get_running_loop().call_later(self.until_heartbeat(), self._ring)
        await self.woken.wait()

    def close(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _ring(self) -> None:
        self._alarm = None
        self.woken.set()
