"""How often a computer player makes a large error, by comparison with an unpruned search.

Positions come from `hard`'s play under every preset, at two, three and four seats. The search tries
every move. Where a player's differs from its best, both are played to the end of the hand on fresh
deals, and the error is large if the coach would call that loss a mistake or worse.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from random import Random

from rig.report import options, show
from tienlen_ai.arena.players import Player, open_player
from tienlen_ai.coach.analysis import Analysis
from tienlen_ai.coach.review import COMPARISON_WORK, SEARCH_WORK, compare, find_best, finish
from tienlen_ai.coach.verdict import Grade, grade_of
from tienlen_ai.network_player import NetworkPlayer
from tienlen_rules import PASS, TABLE_SIZES, GameState, Preset, Rules, SeatView, deal

_TO_THE_END = 1000


def can_bomb(view: SeatView) -> bool:
    return any(move is not PASS and move.is_bomb for move in view.legal_moves())


_KINDS: dict[str, Callable[[SeatView], bool]] = {
    "any": lambda view: True,
    "bomb": can_bomb,
    "cut": lambda view: view.public.to_beat is not None and can_bomb(view),
    "endgame": lambda view: min(filter(None, view.public.counts)) <= 3,
}


def positions(kind: str, rng: Random, network: NetworkPlayer) -> Iterator[GameState]:
    """One position of this kind from each table in turn, and no two from one hand."""
    for preset, seats in itertools.cycle(itertools.product(Preset, TABLE_SIZES)):
        found: list[GameState] = []
        while not found:
            hands = deal(rng.randbytes(32), [b""] * seats)
            game = GameState.start(hands, Rules.resolve(preset, seats, instant_wins=False))
            while (seat := game.public.turn) is not None:
                view = game.view(seat)
                if view.count_legal_moves() > 1 and _KINDS[kind](view):
                    found.append(game)
                game = game.play(seat, network.choose(view, rng.getrandbits(32)))
        yield rng.choice(found)


def erring(game: GameState, players: dict[str, Player]) -> list[str]:
    assert game.public.turn is not None
    view = game.view(game.public.turn)
    analysis = Analysis(view, seed=1)
    best = finish(find_best(analysis, analysis.choices(), SEARCH_WORK))
    moves = {name: view.check(player(game, view.seat, 0)) for name, player in players.items()}
    analysis.decisions = _TO_THE_END
    grades = {
        move: grade_of(*finish(compare(analysis, move, best, COMPARISON_WORK))[:2])
        for move in dict.fromkeys(moves.values())
        if move != best
    }
    large = (Grade.MISTAKE, Grade.BLUNDER)
    return [name for name, move in moves.items() if grades.get(move) in large]


def main() -> None:
    parser = options(__doc__, seconds=1)
    parser.add_argument("players", nargs="*", default=["expert"], help="as in `tienlen arena`")
    parser.add_argument("--positions", type=int, default=600, help="of each kind (600)")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    network, figures = NetworkPlayer(), {"positions_of_each_kind": arguments.positions}
    with ExitStack() as resources:
        players = {name: open_player(name, resources) for name in arguments.players}
        for kind in _KINDS:
            games = positions(kind, Random(f"{kind} {arguments.seed}"), network)
            errors: Counter[str] = Counter()
            for game in itertools.islice(games, arguments.positions):
                errors.update(erring(game, players))
            figures |= {f"large_errors, {kind}, {name}": errors[name] for name in players}
    show(figures, as_json=arguments.json)


if __name__ == "__main__":
    main()
