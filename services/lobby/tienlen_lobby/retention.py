"""Deleting what is no longer needed. Every replica does it, each passing over the others' rows."""

from collections.abc import Awaitable, Callable

from tienlen_lobby.clock import DAY, HOUR, MINUTE
from tienlen_lobby.settings import LobbySettings
from tienlen_lobby.store import (
    challenges,
    hands,
    notices,
    players,
    receipts,
    sessions,
    tables,
    tickets,
)
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.database import Database

Purge = Callable[[Connection, int], Awaitable[int]]


async def sweep(database: Database, settings: LobbySettings, now: int) -> None:
    kept_for: list[tuple[Purge, float]] = [
        (receipts.purge, DAY),
        (sessions.purge, 0),
        (challenges.purge, 5 * MINUTE),
        (tickets.purge, 5 * MINUTE),
        # Longer than any stream lives, and a new stream starts from a fresh read.
        (notices.purge, 15 * MINUTE),
        # Long enough for a player who was cut off to come back and see how it ended.
        (tables.purge, HOUR),
    ]
    if settings.hand_retention_days:
        kept_for.append((hands.purge, settings.hand_retention_days * DAY))
    if settings.guest_retention_days:
        kept_for.append((players.purge_guests, settings.guest_retention_days * DAY))
    for purge, age in kept_for:
        # A batch a transaction, so that no move waits long for a lock.
        while await database.write(purge, max(0, now - int(age))):
            pass
