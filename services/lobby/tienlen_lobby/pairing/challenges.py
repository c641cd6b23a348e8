"""One player offering another a table."""

import secrets
from collections.abc import Mapping

from tienlen.v1 import lobby_pb2
from tienlen.v1.lobby_pb2 import Challenge, ChallengeStatus
from tienlen.v1.rules_pb2 import Rules
from tienlen.v1.table_pb2 import TABLE_KIND_CHALLENGE
from tienlen_lobby.clock import Clock, milliseconds, timestamp
from tienlen_lobby.players.standing import player_not_found, require_standing
from tienlen_lobby.settings import LobbySettings
from tienlen_lobby.store import blocks, players, presence, receipts, seats
from tienlen_lobby.store import challenges as store
from tienlen_lobby.store.connection import Connection
from tienlen_lobby.store.database import Database
from tienlen_lobby.store.players import Account
from tienlen_lobby.store.receipts import Receipt
from tienlen_lobby.tables.commits import already_at_table
from tienlen_lobby.tables.opening import Plan, open_table
from tienlen_lobby.upstream import Engine
from tienlen_runtime.errors import ApiError

_SEATS = 2


class Challenges:
    """Taking a seat cancels a player's challenges in the same transaction, so while one is pending
    both of its players are free.
    """

    def __init__(
        self, database: Database, clock: Clock, engine: Engine, settings: LobbySettings
    ) -> None:
        self._database = database
        self._clock = clock
        self._engine = engine
        self._settings = settings

    async def create(
        self, receipt: Receipt | None, player_id: str, opponent_id: str, rules: Rules
    ) -> Challenge:
        if opponent_id == player_id:
            raise ApiError("INVALID_REQUEST", "You cannot challenge yourself.")
        resolved = await self._engine.resolve(rules, _SEATS)

        async def offer(db: Connection) -> Challenge:
            return await receipts.keep(
                db, receipt, await self._offer(db, player_id, opponent_id, resolved)
            )

        return await self._database.write(offer)

    async def accept(self, receipt: Receipt | None, player_id: str, challenge_id: str) -> Challenge:
        async def seat_both(db: Connection) -> Challenge:
            challenge = await store.get(db, challenge_id)
            if challenge is None or challenge.opponent.id != player_id:
                raise _not_found()
            accounts = await players.lock(db, [challenge.challenger.id, player_id])
            return await receipts.keep(db, receipt, await self._accept(db, challenge, accounts))

        return await self._database.write(seat_both)

    async def decline(
        self, receipt: Receipt | None, player_id: str, challenge_id: str
    ) -> Challenge:
        status = lobby_pb2.CHALLENGE_STATUS_DECLINED
        return await self._database.write(self._end, player_id, challenge_id, status, receipt)

    async def cancel(self, receipt: Receipt | None, player_id: str, challenge_id: str) -> Challenge:
        status = lobby_pb2.CHALLENGE_STATUS_CANCELLED
        return await self._database.write(self._end, player_id, challenge_id, status, receipt)

    async def expire(self) -> None:
        await self._database.write(store.expire, self._clock.now())

    async def _offer(
        self, db: Connection, player_id: str, opponent_id: str, rules: Rules
    ) -> Challenge:
        both = [player_id, opponent_id]
        accounts = await players.lock(db, both)
        now = self._clock.now()
        challenger = require_standing(accounts.get(player_id))
        if opponent_id not in accounts:
            raise player_not_found()
        busy = await seats.busy(db, both)
        if player_id in busy:
            raise already_at_table()
        pending = await store.answerable(db, player_id, now)
        for earlier in pending:
            if earlier.challenger.id == opponent_id:
                return await self._accept(db, earlier, accounts)
            if earlier.opponent.id == opponent_id:
                return earlier
        if (
            busy
            or accounts[opponent_id].banned
            or not await presence.online(db, [opponent_id], now)
            or await blocks.pairs(db, both)
        ):
            raise ApiError("PLAYER_UNAVAILABLE", "That player cannot be challenged now.")
        most = self._settings.max_open_challenges
        if sum(each.challenger.id == player_id for each in pending) >= most:
            raise ApiError("LIMIT_REACHED", f"You can have at most {most} open challenges.")
        challenge = Challenge(
            id=secrets.token_hex(12),
            challenger=challenger.player,
            opponent=accounts[opponent_id].player,
            rules=rules,
            status=lobby_pb2.CHALLENGE_STATUS_PENDING,
            expire_time=timestamp(now + milliseconds(self._settings.challenge_seconds)),
        )
        await store.add(db, challenge, now)
        return challenge

    async def _accept(
        self, db: Connection, challenge: Challenge, accounts: Mapping[str, Account]
    ) -> Challenge:
        people = [challenge.challenger.id, challenge.opponent.id]
        plan = Plan(TABLE_KIND_CHALLENGE, challenge.rules, _SEATS, people)
        challenge.table_id = plan.table_id
        await self._answer(db, challenge, lobby_pb2.CHALLENGE_STATUS_ACCEPTED)
        await open_table(db, plan, accounts, self._settings, self._clock.now())
        return challenge

    async def _end(
        self,
        db: Connection,
        player_id: str,
        challenge_id: str,
        status: ChallengeStatus.ValueType,
        receipt: Receipt | None,
    ) -> Challenge:
        challenge = await store.get(db, challenge_id) or Challenge()
        declining = status == lobby_pb2.CHALLENGE_STATUS_DECLINED
        if (challenge.opponent if declining else challenge.challenger).id != player_id:
            raise _not_found()
        await self._answer(db, challenge, status)
        return await receipts.keep(db, receipt, challenge)

    async def _answer(
        self, db: Connection, challenge: Challenge, status: ChallengeStatus.ValueType
    ) -> None:
        challenge.status = status
        if not await store.answer(db, challenge, self._clock.now()):
            raise ApiError("CHALLENGE_CLOSED", "That challenge is no longer open.")


def _not_found() -> ApiError:
    return ApiError("CHALLENGE_NOT_FOUND", "There is no such challenge.")
