"""The time that all replicas share. Every time in the lobby is in milliseconds since 1970."""

import time

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

# A smaller difference is only the jitter of the round trip.
_TOLERANCE = 25


def milliseconds(seconds: float) -> int:
    return round(seconds * SECOND)


def timestamp(moment: int) -> Timestamp:
    return Timestamp(seconds=moment // SECOND, nanos=moment % SECOND * 1_000_000)


def set_timestamp(field: Timestamp, moment: int) -> None:
    """Cheaper than copying a `timestamp` in."""
    field.seconds, field.nanos = moment // SECOND, moment % SECOND * 1_000_000


def duration(span: int) -> Duration:
    return Duration(seconds=span // SECOND, nanos=span % SECOND * 1_000_000)


class Clock:
    """The database's clock, read without a query: a steady local one, set at each heartbeat."""

    def __init__(self) -> None:
        self._offset = (time.time() - time.monotonic()) * SECOND

    def now(self) -> int:
        return int(time.monotonic() * SECOND + self._offset)

    def set(self, database_time: int, asked_at: float) -> None:
        """Follow a reading that was asked for at `time.monotonic()` value `asked_at`.

        The reading was taken somewhere in the round trip, so a slow one proves little: the clock
        moves only when it lies outside what the round trip allows.
        """
        least = database_time - time.monotonic() * SECOND
        most = database_time - asked_at * SECOND
        if not least - _TOLERANCE <= self._offset <= most + _TOLERANCE:
            self._offset = min(max(self._offset, least), most)
