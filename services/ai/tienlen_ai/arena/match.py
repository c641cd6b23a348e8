"""What a match is, and the games of one of its deals."""

import hashlib
import time
from dataclasses import dataclass, field

from tienlen_ai.arena.players import Player
from tienlen_ai.seeds import derive_seed
from tienlen_rules import GameState, IllegalMoveError, Preset, Rules, deal, score
from tienlen_wire import WireError


@dataclass(frozen=True)
class Match:
    """Everything that decides a deal's result. A longer match only adds deals."""

    a: str
    b: str
    seats: int
    rules: Preset = Preset.CLASSIC
    seed: int = 0

    def opening(self, number: int) -> GameState:
        """Deal `number`, as the first hand at a table."""
        secret = hashlib.sha256(f"arena {self.seed} {number}".encode()).digest()
        hands = deal(secret, [b""] * self.seats)
        return GameState.start(hands, Rules.resolve(self.rules, self.seats))


@dataclass
class DealResult:
    """How A did in each seat of one deal, and how long each of its moves took."""

    number: int
    places: list[int] = field(default_factory=list)
    points: list[int] = field(default_factory=list)
    wall_us: list[int] = field(default_factory=list)
    cpu_us: list[int] = field(default_factory=list)
    illegal_a: int = 0
    illegal_b: int = 0


def play_deal(match: Match, a: Player, b: Player, number: int) -> DealResult:
    """An illegal move is counted, and replaced by the move that a timeout would make."""
    result = DealResult(number)
    for seat_of_a in range(match.seats):
        game = match.opening(number)
        while (seat := game.public.turn) is not None:
            is_a = seat == seat_of_a
            seed = derive_seed(match.seed, number, seat_of_a, len(game.public.history))
            wall, cpu = time.perf_counter_ns(), time.thread_time_ns()
            try:
                attempt = (a if is_a else b)(game, seat, seed)
                if is_a:
                    result.cpu_us.append((time.thread_time_ns() - cpu) // 1000)
                    result.wall_us.append((time.perf_counter_ns() - wall) // 1000)
                game = game.play(seat, attempt)
            except (IllegalMoveError, WireError):
                result.illegal_a += is_a
                result.illegal_b += not is_a
                game = game.play(seat, game.view(seat).default_move())
        result.places.append(game.public.places.index(seat_of_a) + 1)
        result.points.append(score(game).points[seat_of_a])
    return result
