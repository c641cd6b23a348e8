"""Telling other replicas that a table or a player's lobby has changed.

A notification only says where to look, and is sent after the commit because NOTIFY takes a lock
on the whole cluster. Polling finds the same changes, so a lost one costs only time.
"""

from collections import OrderedDict
from collections.abc import Callable, Sequence

from tienlen_lobby.clock import SECOND, Clock
from tienlen_lobby.store import notices
from tienlen_lobby.store.connection import Notice
from tienlen_lobby.store.database import Database
from tienlen_lobby.store.postgres import Postgres
from tienlen_lobby.tables.draft import Draft
from tienlen_lobby.tables.event_log import EventLog
from tienlen_lobby.tasks import Tasks

_MAX_PAYLOAD = 7900
# A notice is stamped before its transaction commits, so each poll reaches this far behind the last.
_COMMIT_MARGIN = 10 * SECOND


class Wakeups:
    """A payload is the sender's id and then items, with spaces between. An item is a table's id,
    or `NOTICE_ID:PLAYER_ID,PLAYER_ID…`.
    """

    def __init__(
        self, database: Database, clock: Clock, tasks: Tasks, log: EventLog, replica_id: str
    ) -> None:
        self._database = database
        self._clock = clock
        self._tasks = tasks
        self._log = log
        self._replica_id = replica_id
        self._outgoing: list[str] = []
        self._sending = False
        self._polled_at = clock.now()
        self._seen: OrderedDict[str, int] = OrderedDict()
        self.on_players: list[Callable[[Sequence[str]], None]] = []
        database.on_notice = self._notice_committed
        log.on_commit.append(self._table_committed)

    def hear(self, payload: str) -> None:
        sender, *items = payload.split(" ")
        if sender == self._replica_id:
            return
        for item in items:
            name, is_notice, player_ids = item.partition(":")
            if is_notice:
                self._deliver(Notice(name, player_ids.split(",")))
            else:
                self._log.changed_elsewhere(name)

    async def poll(self) -> None:
        now, since = self._clock.now(), self._polled_at - _COMMIT_MARGIN
        for notice in await self._database.read(notices.since, since):
            self._deliver(notice)
        self._polled_at = now
        while self._seen and next(iter(self._seen.values())) < since:
            self._seen.popitem(last=False)
        await self._log.poll()

    def _deliver(self, notice: Notice) -> None:
        if notice.id not in self._seen:
            self._seen[notice.id] = self._clock.now()
            for listener in self.on_players:
                listener(notice.player_ids)

    def _notice_committed(self, notice: Notice) -> None:
        self._deliver(notice)
        self._send(f"{notice.id}:{','.join(notice.player_ids)}")

    def _table_committed(self, draft: Draft) -> None:
        self._send(draft.table.id)

    def _send(self, item: str) -> None:
        if not isinstance(self._database.driver, Postgres):
            return
        self._outgoing.append(item)
        if not self._sending:
            self._sending = True
            self._tasks.spawn(self._send_all())

    async def _send_all(self) -> None:
        try:
            while self._outgoing:
                payload = self._replica_id
                while self._outgoing and len(payload) + len(self._outgoing[-1]) < _MAX_PAYLOAD:
                    payload += " " + self._outgoing.pop()
                await self._database.write_at_once(notices.notify, payload)
        finally:
            self._sending = False
