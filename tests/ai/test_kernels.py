"""The kernels against the rules library, on random hands under every combination of options."""

from collections.abc import Iterator
from random import Random

import pytest

from tests.ai.positions import dealt, every_table, random_hand, to_move
from tienlen_ai.arena import baselines
from tienlen_ai.kernels import game as kernel_game
from tienlen_ai.kernels import plays
from tienlen_ai.kernels.chance import Dice, draw
from tienlen_ai.kernels.game import Game
from tienlen_ai.kernels.greedy import greedy_move
from tienlen_ai.kernels.jit import Record
from tienlen_ai.kernels.plans import Planner, plan
from tienlen_ai.positions import cut_bits, load_view, move_mask, move_of, option_bits
from tienlen_rules import (
    DECK,
    PASS,
    CutTable,
    GameState,
    Play,
    Rules,
    legal_plays,
    mask_of,
    parse_hand,
    rotten_plays,
    score,
    value_of,
)


def full_of_bombs(rng: Random, seats: int, rules: Rules) -> GameState:
    """A deal of pairs from a few ranks and the twos, so that cuts are common."""
    cards = [*DECK[: 12 * seats - 4], *DECK[-4:]]
    pairs = [cards[start : start + 2] for start in range(0, len(cards), 2)]
    rng.shuffle(pairs)
    hands = [[card for pair in pairs[seat::seats] for card in pair] for seat in range(seats)]
    return GameState.start(hands, rules, rng.randrange(seats))


def openings(rng: Random, rounds: int) -> Iterator[GameState]:
    for seats, rules in every_table():
        for _ in range(rounds):
            for game in (dealt(rng, seats, rules), full_of_bombs(rng, seats, rules)):
                if not game.public.is_over:
                    yield game


@pytest.fixture(scope="module")
def positions() -> list[GameState]:
    rng = Random(1)
    return [game for opening in openings(rng, 1) for game in random_hand(rng, opening)]


def listed(game: Game, every: bool) -> list[int]:
    moves = plays.Moves.new()
    plays.list_moves(moves, game.hands[game.turn], game.to_beat, game.cuts, game.opening, every)
    return moves.cards[: moves.count].tolist()


def test_the_moves_listed_are_the_lowest_legal_ones_for_each_top_card(
    positions: list[GameState],
) -> None:
    game = Game.new()
    for state in positions[::2]:
        load_view(game, to_move(state))
        lowest: dict[object, int] = {}
        for move in sorted(state.legal_moves(), key=move_mask):
            kind = move if move is PASS else (move.shape, len(move), move.top)
            lowest.setdefault(kind, move_mask(move))
        assert sorted(listed(game, every=True)) == sorted(lowest.values())
        assert set() < set(listed(game, every=False)) <= set(lowest.values())


def test_the_whole_deck_just_fills_the_list_of_moves() -> None:
    moves = plays.Moves.array(2)[0]
    plays.list_moves(moves, plays.DECK, 0, 0, 0, True)
    assert moves.count == plays.MAX_MOVES


def test_answers_are_found_and_counted_as_the_rules_do(positions: list[GameState]) -> None:
    for state in positions[::3]:
        if (to_beat := state.public.to_beat) is None:
            continue
        hand, table = to_move(state).hand, state.public.rules.cut_table
        answers = legal_plays(hand, to_beat, table)
        shape = plays.width_of(to_beat.mask), plays.length_of(to_beat.mask)
        assert plays.can_beat(mask_of(hand), to_beat.mask, cut_bits(table)) == bool(answers)
        assert plays.count_plays(mask_of(hand), *shape, to_beat.top - 1) == sum(
            answer.matches(to_beat) for answer in answers
        )


def test_turns_places_and_scores_follow_the_rules() -> None:
    rng, game = Random(2), Game.new()
    chains = frozen = 0
    for state in openings(rng, 2):
        public = state.public
        game.seats, game.cuts = public.seats, cut_bits(public.rules.cut_table)
        game.options = option_bits(public.rules)
        game.hands[: public.seats] = [mask_of(hand) for hand in state.hands]
        kernel_game.start(game, public.opener, 0)
        # A seat that mostly passes is likely to be frozen.
        timid = rng.randrange(2 * public.seats)
        while (seat := state.public.turn) is not None:
            assert (game.turn, game.to_beat) == (seat, move_mask(state.public.to_beat or PASS))
            moves = state.legal_moves()
            bombs = [move for move in moves if move is not PASS and move.is_bomb]
            if state.public.to_beat is None:
                move = rng.choice(moves)
            else:
                move = PASS if seat == timid else rng.choice(bombs or moves)
            state = state.play(seat, move)
            kernel_game.advance(game, move_mask(move))
        assert game.turn == kernel_game.OVER
        assert tuple(game.places[: public.seats].argsort()) == state.public.places
        assert tuple(game.points[: public.seats]) == score(state).points
        chains += public.rules.cuts_pay and len(state.public.cuts) > 1
        frozen += bool(state.public.frozen)
    assert min(chains, frozen) > 0, "the hands must exercise these rules"


def test_rotten_cards_are_valued_as_the_rules_do() -> None:
    rng = Random(3)
    for _ in range(500):
        hand = tuple(sorted(rng.sample([*DECK[: rng.randrange(16, 32)], *DECK[-4:]], 17)))
        assert kernel_game.rotten_value(mask_of(hand)) == sum(map(value_of, rotten_plays(hand)))


def test_the_greedy_kernel_is_the_greedy_baseline(positions: list[GameState]) -> None:
    game, moves = Game.new(), plays.Moves.new()
    for view in map(to_move, positions[::2]):
        load_view(game, view)
        assert move_of(greedy_move(moves, game)) == baselines.greedy_move(view, 0)


def planned(hand: int) -> list[int]:
    planner = Planner.new()
    plan(planner, hand)
    return planner.plays[: planner.count].tolist()


def test_a_plan_splits_the_hand_into_real_plays(positions: list[GameState]) -> None:
    for view in map(to_move, positions[::5]):
        parts = [move_of(mask) for mask in planned(mask_of(view.hand))]
        assert sorted(card for part in parts if part is not PASS for card in part) == [*view.hand]


def test_a_plan_finds_overlapping_runs() -> None:
    parts = planned(mask_of(parse_hand("3S 4S 5S 5H 6S 7S 9S 9H")))
    wanted = [Play.parse(text).mask for text in ("3S 4S 5S", "5H 6S 7S", "9S 9H")]
    assert [*map(plays.rank_counts, sorted(parts))] == [*map(plays.rank_counts, wanted)]


def test_the_two_cut_tables_differ_by_nine_cuts() -> None:
    assert [cut_bits(table).bit_count() for table in CutTable] == [5, 14]


def test_every_card_is_drawn_about_equally_often() -> None:
    dice = Dice.new()
    hands = [draw(dice, plays.DECK, 13) for _ in range(8000)]
    assert {hand.bit_count() for hand in hands} == {13}
    assert all(1840 < sum(hand >> card & 1 for hand in hands) < 2160 for card in range(52))


def test_a_record_field_cannot_take_a_name_that_numpy_uses() -> None:
    class Box(Record):
        size: int

    with pytest.raises(TypeError, match="size"):
        Box.new()
