"""How quick, strict, steady and right the coach is.

Each level plays seat 0 against `hard`, under every preset at two and four seats, and its moves are
reviewed with two seeds. From each blamed position the real deal, which the coach never saw, is
then played out by `hard` after the move made and after the one suggested.
"""

import itertools
import math
import statistics
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random

from rig.report import options, show
from tienlen_ai.arena.players import Player, open_player
from tienlen_ai.coach.review import finish, review_move
from tienlen_ai.coach.verdict import Grade, Verdict
from tienlen_ai.kernels.scoring import point_worth, win_worth
from tienlen_ai.kernels.state import Game
from tienlen_ai.levels import Level
from tienlen_ai.network_player import NetworkPlayer
from tienlen_ai.positions import load_view
from tienlen_rules import GameState, Move, Preset, Rules, deal, score

_TABLES = tuple(itertools.product(Preset, (2, 4)))
_REPLAYS = 6


def review(game: GameState, move: Move, seed: int) -> Verdict | None:
    return finish(review_move(game.view(0), move, seed))


@dataclass
class Study:
    network: NetworkPlayer
    seconds: list[float] = field(default_factory=list)
    agreements: list[bool] = field(default_factory=list)
    blamed: list[Verdict] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)

    def review_a_hand(self, player: Player, game: GameState, rng: Random) -> list[Grade]:
        turns = []
        while (seat := game.public.turn) is not None:
            view, seed = game.view(seat), rng.getrandbits(32)
            move = self.network.choose(view, seed) if seat else view.check(player(game, 0, seed))
            if seat == 0:
                turns.append((game, move))
            game = game.play(seat, move)
        began = time.thread_time()
        verdicts = [review(game, move, seed=0) for game, move in turns]
        self.seconds.append(time.thread_time() - began)
        for (game, move), verdict in zip(turns, verdicts, strict=True):
            if verdict and (again := review(game, move, seed=1)):
                self.agreements.append((verdict.grade is Grade.GOOD) == (again.grade is Grade.GOOD))
                if verdict.grade is not Grade.GOOD:
                    self.blamed.append(verdict)
                    self.gains.append(self._replay(game, verdict.best) - self._replay(game, move))
        return [verdict.grade for verdict in verdicts if verdict]

    def _replay(self, start: GameState, move: Move) -> float:
        """Seat 0's mean result after `move`, on the scale of a verdict's `loss`."""
        table, total = Game.new(), 0.0
        load_view(table, start.view(0))
        for replay in range(_REPLAYS):
            game, rng = start.play(0, move), Random(replay)
            while (seat := game.public.turn) is not None:
                game = game.play(seat, self.network.choose(game.view(seat), rng.getrandbits(32)))
            total += win_worth(table) * (game.public.places[0] == 0)
            total += point_worth(table) * score(game).points[0]
        return total / _REPLAYS


def main() -> None:
    parser = options(__doc__, seconds=1)
    parser.add_argument("--hands", type=int, default=64, help="for each level (64)")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    study = Study(NetworkPlayer())
    figures: dict[str, object] = {}
    for level in Level:
        player, rng = open_player(level, ExitStack()), Random(f"{level} {arguments.seed}")
        grades: Counter[Grade] = Counter()
        for preset, seats in itertools.islice(itertools.cycle(_TABLES), arguments.hands):
            hands = deal(rng.randbytes(32), [b""] * seats)
            game = GameState.start(hands, Rules.resolve(preset, seats, instant_wins=False))
            grades.update(study.review_a_hand(player, game, rng))
        figures |= {f"{level}_{grade}": grades[grade] for grade in Grade}
        bad = grades[Grade.MISTAKE] + grades[Grade.BLUNDER]
        figures[f"{level}_mistake_or_worse"] = round(bad / grades.total(), 4)
    gain, gains = statistics.fmean(study.gains), study.gains
    margin = 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
    figures |= {
        "hand_cpu_s_mean": round(statistics.fmean(study.seconds), 2),
        "hand_cpu_s_max": round(max(study.seconds), 2),
        "seeds_agree": round(statistics.fmean(study.agreements), 4),
        "blamed": len(study.blamed),
        "blamed_with_a_reason": sum(each.reason is not None for each in study.blamed),
        "loss_claimed": round(statistics.fmean(each.loss for each in study.blamed), 3),
        "gain_in_replays": round(gain, 3),
        "gain_in_replays_ci95": [round(gain - margin, 3), round(gain + margin, 3)],
    }
    show(figures, as_json=arguments.json)


if __name__ == "__main__":
    main()
