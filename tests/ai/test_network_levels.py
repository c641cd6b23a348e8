"""`hard` and `expert`, with the shipped weights."""

import functools
import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tests.ai.positions import (
    dealt,
    every_table,
    five_pairs_facing_a_two,
    position,
    random_hand,
    to_move,
    with_a_late_cut,
    with_hidden_cards_swapped,
)
from tienlen_ai import easy, medium
from tienlen_ai.arena import baselines
from tienlen_ai.arena.rollout import Rollout
from tienlen_ai.kernels import endgame, worlds
from tienlen_ai.kernels.playouts import play_on
from tienlen_ai.kernels.policy import Mind
from tienlen_ai.kernels.state import Game, unseen_by
from tienlen_ai.levels import SEARCH_WORK
from tienlen_ai.network_player import NetworkPlayer
from tienlen_ai.positions import load_view, move_mask, undealt_cards
from tienlen_ai.weights import SHIPPED, SHIPPED_HOUSE, Weights
from tienlen_rules import (
    DECK,
    GameState,
    Preset,
    Rank,
    Rules,
    SeatView,
    format_cards,
    mask_of,
    parse_hand,
)

WORK = 1500
COUNTING, NORTHERN = (Rules.resolve(preset, 2) for preset in (Preset.COUNTING, Preset.NORTHERN))


@pytest.fixture(scope="module")
def player() -> NetworkPlayer:
    return NetworkPlayer()


def expert_move(player: NetworkPlayer, game: GameState) -> str:
    return str(player.rank_moves(to_move(game), seed=0, work=WORK)[0])


def some_views(seed: int, hands: int) -> list[SeatView]:
    rng = Random(seed)
    openings = [dealt(rng, 2 + hand % 3) for hand in range(hands)]
    return [to_move(game) for opening in openings for game in random_hand(rng, opening)]


def test_the_shipped_weights_are_small() -> None:
    assert SHIPPED.stat().st_size + SHIPPED_HOUSE.stat().st_size < 5_000_000


def test_every_level_and_baseline_plays_legally_under_every_combination_of_options(
    player: NetworkPlayer,
) -> None:
    rng, rollout = Random(1), Rollout()
    players = [
        lambda view: [baselines.greedy_move(view, 0)],
        lambda view: [baselines.random_move(view, rng.randrange(99))],
        lambda view: [rollout.choose(view, 0)],
        lambda view: [easy.choose(view, rng)],
        medium.rank_moves,
        lambda view: [player.choose(view, seed=0)],
        lambda view: player.rank_moves(view, seed=0, work=200),
    ]
    for seats, rules in every_table():
        game = (with_a_late_cut if rules.late_cuts else dealt)(rng, seats, rules)
        rota = itertools.cycle(rng.sample(players, len(players)))
        while not game.public.is_over:
            view = to_move(game)
            # They take turns, but all are asked where the rules are unusual.
            unusual = view.public.is_late_turn or view.hand[0].rank is Rank.TWO
            offered = [move for ask in (players if unusual else [next(rota)]) for move in ask(view)]
            assert [view.check(move) for move in offered] == offered
            game = game.play(view.seat, offered[0])


@pytest.mark.parametrize(
    ("hands", "moves", "winning"),
    [
        # The two wins a trick, since three cards hold no bomb.
        (("3S 2H", "5D 6D 9C"), "", {"2H"}),
        # The rival is too short to answer the run or the pair, so the single goes last.
        (("3S 4S 5S 9C 9D 10H", "2H"), "", {"3S 4S 5S", "9C 9D"}),
        # The run is too long to answer only if it takes the lone jack with it.
        (("4C 7S 8S 9S 10S JS", "3C 5D KD AD"), "", {"7S 8S 9S 10S JS"}),
        # Answering low would let the rival out.
        (("4S 2C", "5S 2H"), "4S", {"2H"}),
        (("3S 5C 5D 2H", "6S", "7S", "8S"), "", {"5C 5D", "2H"}),
    ],
)
def test_expert_finds_forced_wins(
    player: NetworkPlayer, hands: tuple[str, ...], moves: str, winning: set[str]
) -> None:
    assert expert_move(player, position(*hands, moves=moves)) in winning


def test_the_solver_finds_them_without_the_networks() -> None:
    weights = Weights(*(np.zeros_like(array) for array in Weights.load()))
    blind = NetworkPlayer(weights)
    game = position("3S 4C 4D 2H", "5D")
    assert str(blind.favourite(to_move(game))) == "3S"
    assert expert_move(blind, game) in {"4C 4D", "2H"}


@functools.cache
def goes_out_next(game: GameState, seat: int) -> bool:
    """Minimax on the rules library."""
    if game.public.is_over:
        return game.public.places[-2] == seat
    turn = to_move(game).seat
    outcomes = (goes_out_next(game.play(turn, move), seat) for move in game.legal_moves())
    return any(outcomes) if turn == seat else all(outcomes)


@pytest.mark.parametrize("rules", [Rules(), Rules(no_finish_on_two=True), NORTHERN])
def test_the_solver_is_exact_when_no_card_is_hidden(rules: Rules) -> None:
    rng, game = Random(2), Game.new()
    frames, effort = endgame.Frame.array(endgame.MAX_DEPTH), endgame.Effort.new()
    verdicts = []
    for _ in range(25):
        cards = rng.sample(DECK[28:], 8)
        state = GameState.start([cards[:4], cards[4:]], rules, leader=0)
        load_view(game, to_move(state))
        undealt = mask_of(DECK) ^ mask_of(cards)
        for move in state.legal_moves():
            effort.positions = 10**6
            verdict = endgame.solve(frames, effort, game, undealt, move_mask(move), 99)
            assert verdict == goes_out_next(state.play(0, move), 0)
            verdicts.append(verdict)
    assert min(verdicts.count(endgame.WON), verdicts.count(endgame.LOST)) > 15


def test_a_win_that_depends_on_the_deal_is_not_called_forced() -> None:
    game, effort = Game.new(), endgame.Effort.new()
    frames = endgame.Frame.array(endgame.MAX_DEPTH)
    load_view(game, to_move(position("3S 2D", "5D")))
    effort.positions = 1000
    moves = np.array([mask_of(parse_hand(card)) for card in ("3S", "2D")])
    assert endgame.find_forced_win(frames, effort, game, 0, moves, 99) == -1
    assert endgame.find_forced_win(frames, effort, game, mask_of(parse_hand("2H")), moves, 99) == 1


@pytest.mark.parametrize(
    ("seats", "rules"), [(2, Rules()), (3, COUNTING), (4, Rules()), (4, NORTHERN)]
)
def test_swapping_hidden_cards_does_not_change_the_move(
    player: NetworkPlayer, seats: int, rules: Rules
) -> None:
    rng = Random(seats)
    for game in random_hand(rng, dealt(rng, seats, rules)):
        swapped = with_hidden_cards_swapped(rng, game)
        assert expert_move(player, game) == expert_move(player, swapped)


@pytest.mark.parametrize(
    ("rules", "file"), [(Rules(), SHIPPED), (NORTHERN, SHIPPED_HOUSE)], ids=["classic", "northern"]
)
def test_the_search_kernels_ignore_what_the_rivals_really_hold(rules: Rules, file: Path) -> None:
    rng, weights = Random(3), Weights.load(file)
    state = dealt(rng, 4, rules)
    outcomes = set()
    for _ in range(5):
        game, mind, world = Game.new(), Mind.new(), worlds.World.new()
        load_view(game, to_move(state))
        game.hands[:] = [mask_of(hand) for hand in with_hidden_cards_swapped(rng, state).hands]
        worlds.imagine(weights.belief, mind, world, game, 0)
        worlds.reimagine(weights.belief, mind, world, 20, 1.0)
        move = move_mask(state.legal_moves()[0])
        outcomes.add(play_on(weights.policy, weights.critic, mind, world, move, 6))
    assert len(outcomes) == 1


def imagined_hands(view: SeatView, count: int) -> list[list[int]]:
    belief, game, mind, world = Weights.load().belief, Game.new(), Mind.new(), worlds.World.new()
    load_view(game, view)
    worlds.imagine(belief, mind, world, game, undealt_cards(view))
    guesses = []
    for _ in range(count):
        worlds.reimagine(belief, mind, world, 20, 1.0)
        guess = world.game.hands[: view.public.seats].tolist()
        assert tuple(hand.bit_count() for hand in guess) == view.public.counts
        assert sum(guess).bit_count() == sum(view.public.counts), "no card is held twice"
        assert not (sum(guess) ^ mask_of(view.hand)) & ~unseen_by(game, view.seat)
        guesses.append(guess)
    return guesses


def test_no_rival_is_imagined_to_hold_a_card_below_the_opening_card() -> None:
    hands = map(parse_hand, ("6S 9D JC KH", "7C 8D 10S QH AS"))
    game = GameState.start(hands).play(0, parse_hand("6S"))
    lower = mask_of(DECK[:12])
    assert not any(guess[0] & lower for guess in imagined_hands(to_move(game), 100))


def test_a_rival_that_passed_on_a_pair_is_less_often_imagined_with_a_better_one() -> None:
    def higher_pairs(game: GameState) -> int:
        guesses = imagined_hands(to_move(game), 300)
        ranks = [guess[1] >> 4 * rank & 15 for guess in guesses for rank in range(2, 10)]
        return sum(cards.bit_count() == 2 for cards in ranks)

    mine = "4S 4C 6S 8C 10D QS KH AS 2C"
    theirs = "3S 5C 6D 7S 9H JD QH KS AC"
    passed = position(mine, theirs, moves="4S 4C / pass")
    assert higher_pairs(passed) < 0.8 * higher_pairs(position(mine, theirs))


def test_threads_share_a_player_without_changing_its_moves(player: NetworkPlayer) -> None:
    views = some_views(4, hands=3)
    rank = functools.partial(player.rank_moves, seed=7, work=WORK)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(rank, views)) == list(map(rank, reversed(views)))[::-1]


def test_hard_varies_its_play_by_seed_but_never_misses_going_out(
    player: NetworkPlayer,
) -> None:
    opening = to_move(dealt(Random(8), 2))
    moves = [player.choose(opening, seed) for seed in range(40)]
    assert moves == [player.choose(opening, seed) for seed in range(40)]
    assert 1 < len(set(moves)) < len(opening.legal_moves()) / 2
    last_card = to_move(position("3S 3H 9D", "5S 5H", moves="3S 3H"))
    assert {str(player.choose(last_card, seed)) for seed in range(40)} == {"5S 5H"}


def test_search_sometimes_overrules_the_policy(player: NetworkPlayer) -> None:
    views = some_views(5, hands=3)
    assert any(player.rank_moves(view, 0, WORK)[0] != player.favourite(view) for view in views)


def test_a_deadline_in_the_past_stops_a_search_with_endless_work(player: NetworkPlayer) -> None:
    view = to_move(dealt(Random(6), 4))
    stopped = player.rank_moves(view, seed=0, work=10**15, deadline=-math.inf)
    assert stopped[0] == player.favourite(view)


def test_under_rotten_cards_a_lost_hand_sheds_its_twos(player: NetworkPlayer) -> None:
    hands = ("9S 3C", "3S 4D 6S 6H 8S 10C QD 2D 2H")
    game = position(*hands, moves="9S", rules=Rules(rotten_cards=True))
    assert expert_move(player, game) in {"2D", "2H"}


def test_a_seat_about_to_be_frozen_plays_whatever_it_can(player: NetworkPlayer) -> None:
    game = position(
        "3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AS AH",
        "3C 3D 4C 5D 6C 6D 8C 9D 10C JD QC KD 2H",
        "3H 4D 4H 5C 5H 7C 7D 8D 9C 10D JC QD 2S",
        moves="3S 4S 5S 6S 7S 8S 9S 10S JS QS KS / pass / pass / AS",
        rules=Rules(frozen_seats=True),
    )
    assert expert_move(player, game) == str(player.favourite(to_move(game))) == "2H"


@pytest.mark.parametrize(
    "file", [SHIPPED, Path(__file__).with_name("release-1.0.0") / "weights.npz"]
)
def test_expert_does_not_break_five_pairs_to_cut_a_two_whatever_its_policy_prefers(
    file: Path,
) -> None:
    player, view = NetworkPlayer(Weights.load(file)), to_move(five_pairs_facing_a_two())
    chosen = {str(player.rank_moves(view, seed, SEARCH_WORK)[0]) for seed in range(5)}
    assert chosen <= {"5C 5H 6S 6H 7S 7C 8S 8C 9S 9C", "pass"}


def test_a_set_hand_that_began_too_big_to_plan_is_still_searched(player: NetworkPlayer) -> None:
    spades, clubs, diamonds = (format_cards(DECK[suit:48:4]) for suit in range(3))
    game = position(
        f"{spades} {clubs} {diamonds} 3H 4H 5H",
        "6H 7H 9H JH KH 2S 2C",
        moves=f"{spades} / pass / {clubs} / pass / 3H",
    )
    assert expert_move(player, game) in map(str, game.legal_moves())
