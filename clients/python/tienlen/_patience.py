"""How long the client keeps trying, and how it paces its tries."""

import asyncio
import random
import time
from dataclasses import asdict, dataclass

from tienlen._errors import InvalidRequestError

_FIRST_PAUSE = 0.1
_MAX_TIMEOUT = 3600


@dataclass(frozen=True, kw_only=True)
class Patience:
    """Bounds on waiting, in seconds."""

    timeout: float = 5
    """For the reply to a ping, or one try of a call. It doubles for a call that runs it out."""
    total: float = 60
    """For all the tries of one call, or to get a broken stream back. May be `math.inf`."""
    first_contact: float = 5
    """In place of `total` until the server has answered once, so a wrong address fails soon."""
    longest_pause: float = 4
    """Between two tries. Pauses are random, and grow up to this."""

    def __post_init__(self) -> None:
        for name, seconds in asdict(self).items():
            if not seconds > 0:
                message = f"Patience.{name} must be above zero, not {seconds}."
                raise InvalidRequestError("INVALID_REQUEST", message)
        if self.timeout > _MAX_TIMEOUT:
            message = f"Patience.timeout must be at most {_MAX_TIMEOUT}, not {self.timeout}."
            raise InvalidRequestError("INVALID_REQUEST", message)


class Tries:
    """One run of tries, which starts now and may last `seconds`."""

    def __init__(self, seconds: float, longest_pause: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._longest_pause = longest_pause
        self._ceiling = min(_FIRST_PAUSE, longest_pause)

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    async def pause(self) -> bool:
        """Wait before the next try, or return False at once when there is no time for one."""
        # Wholly random, so that the clients of a dead replica do not all arrive together.
        seconds = random.uniform(0, self._ceiling)
        if self.seconds_left() - seconds < _FIRST_PAUSE:
            return False
        self._ceiling = min(2 * self._ceiling, self._longest_pause)
        await asyncio.sleep(seconds)
        return True
