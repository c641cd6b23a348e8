"""The Kotlin sample player, run on the JVM for tests to play against.

with kotlin_player(stack.lobby.address, "Minh") as player:
    ...  # Challenge `player.id`, who is online under that name, and play a hand.
    assert player.result().places == places_that_the_opponent_saw
"""

import os
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass

from tests.android.maven import JVM_OPTIONS, build

WAIT_SECONDS = 120


@dataclass(frozen=True)
class Result:
    """A hand as the Kotlin player saw it end. `places` holds seats, and `points` is by seat."""

    table_id: str
    seat: int
    places: list[int]
    points: list[int]


class KotlinPlayer:
    """`id` is the player's, and `lines` all that it has printed so far."""

    def __init__(self, process):
        self.id = None
        self.lines = []
        self._process = process
        self._ended = False
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def wait_for(self, word, timeout=WAIT_SECONDS):
        """Block until it prints a line that starts with `word`, and return the line's others."""

        def found():
            return next((ln.split()[1:] for ln in self.lines if ln.startswith(f"{word} ")), None)

        with self._changed:
            self._changed.wait_for(lambda: found() or self._ended, timeout)
            if not found():
                raise RuntimeError(f"no {word!r} from the Kotlin player:\n{''.join(self.lines)}")
            return found()

    def result(self, timeout=WAIT_SECONDS):
        """Block until its hand has ended."""
        seen = dict(word.split("=") for word in self.wait_for("result", timeout))
        places, points = ([int(n) for n in seen[key].split(",")] for key in ("places", "points"))
        return Result(seen["table"], int(seen["seat"]), places, points)

    def stop(self):
        self._process.kill()
        self._reader.join()

    def _read(self):
        for line in self._process.stdout:
            with self._changed:
                self.lines.append(line)
                self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()


@contextmanager
def kotlin_player(lobby_address, name, jar=None):
    """Yields the player once it is online. It accepts one challenge and plays one hand.

    The sample is built first if it is stale, which takes a minute or more.
    """
    with subprocess.Popen(
        ["java", *JVM_OPTIONS, "-jar", jar or build(), lobby_address, name],
        # Java reads its arguments in the locale's encoding.
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        player = KotlinPlayer(process)
        try:
            (player.id,) = player.wait_for("online")
            yield player
        finally:
            player.stop()
