"""Rate limits. They are kept in each replica's memory, since losing them loses nothing."""

from collections import OrderedDict

from tienlen_lobby.clock import SECOND, Clock

_REMEMBERED_KEYS = 100_000


class Throttle:
    """A token bucket for each key."""

    def __init__(self, per_second: float, burst: float, clock: Clock) -> None:
        self._per_millisecond = per_second / SECOND
        self._burst = max(1.0, burst)
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def take(self, key: str) -> bool:
        now = self._clock.now()
        tokens, counted_at = self._buckets.pop(key, (self._burst, now))
        tokens = min(self._burst, tokens + max(0, now - counted_at) * self._per_millisecond)
        allowed = tokens >= 1
        self._buckets[key] = (tokens - allowed, now)
        if len(self._buckets) > _REMEMBERED_KEYS:
            self._buckets.popitem(last=False)
        return allowed

    def give_back(self, key: str) -> None:
        if key in self._buckets:
            tokens, counted_at = self._buckets[key]
            self._buckets[key] = (tokens + 1, counted_at)
