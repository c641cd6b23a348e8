"""A player's own lobby."""

from collections.abc import Sequence

from tienlen.v1.lobby_pb2 import Lobby
from tienlen_lobby.clock import MINUTE
from tienlen_lobby.store import challenges, players, tables, tickets
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.players import Account
from tienlen_lobby.tables.projection import summary

ENDINGS_SHOWN_FOR = MINUTE


async def read_lobbies(
    db: Connection, player_ids: Sequence[str], now: int
) -> list[tuple[Account | None, Lobby]]:
    """Several at once, since a restart brings every player back together."""
    since, everyone = now - ENDINGS_SHOWN_FOR, set(player_ids)
    accounts = await players.get_all(db, everyone)
    queued = await tickets.recent(db, everyone, since)
    challenged = await challenges.recent(db, everyone, since)
    # Read last, so that the table of a match or an accepted challenge is among them.
    seated = await tables.of_players(db, everyone)

    def lobby(player_id: str) -> Lobby:
        theirs = challenged.get(player_id, [])
        newest_first = sorted(seated.get(player_id, []), key=lambda state: -state.books.created_at)
        return Lobby(
            tables=map(summary, newest_first),
            ticket=queued.get(player_id),
            incoming_challenges=[each for each in theirs if each.opponent.id == player_id],
            outgoing_challenges=[each for each in theirs if each.challenger.id == player_id],
        )

    return [(accounts.get(player_id), lobby(player_id)) for player_id in player_ids]
