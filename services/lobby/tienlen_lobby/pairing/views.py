"""A player's own lobby."""

from tienlen.v1.lobby_pb2 import Lobby
from tienlen_lobby.clock import MINUTE
from tienlen_lobby.players.standing import require_standing
from tienlen_lobby.store import challenges, players, tables, tickets
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.tables.projection import summary

ENDINGS_SHOWN_FOR = MINUTE


async def read_lobby(db: Connection, player_id: str, now: int) -> Lobby:
    require_standing(await players.get(db, player_id))
    ticket = await tickets.recent(db, player_id, now - ENDINGS_SHOWN_FOR)
    recent = await challenges.recent(db, player_id, now - ENDINGS_SHOWN_FOR)
    # Read last, so that the table of a match or an accepted challenge is among them.
    seated = await tables.of_player(db, player_id)
    seated.sort(key=lambda state: state.books.created_at, reverse=True)
    return Lobby(
        tables=map(summary, seated),
        ticket=ticket,
        incoming_challenges=[each for each in recent if each.opponent.id == player_id],
        outgoing_challenges=[each for each in recent if each.challenger.id == player_id],
    )
