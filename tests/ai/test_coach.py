"""The coach's verdicts, with the shipped weights."""

from random import Random

import pytest

from tests.ai.positions import (
    dealt,
    every_table,
    five_pairs_facing_a_two,
    nearly_over,
    position,
    random_hand,
    to_move,
    with_a_late_cut,
    with_hidden_cards_swapped,
)
from tienlen.v1 import review_pb2
from tienlen_ai.coach import review
from tienlen_ai.coach.analysis import Analysis
from tienlen_ai.coach.reasons import find_reason
from tienlen_ai.coach.verdict import Grade, Reason
from tienlen_rules import PASS, Play, Preset, Rules

SOUTHERN = Rules.resolve(Preset.SOUTHERN, 2, instant_wins=False)
RIVAL = "4D 5D 6H 7H 8H 9H 10C JC QC KD KH AC AH"


def parsed(text):
    return PASS if text == "pass" else Play.parse(text)


def verdict(game, move, seed=0):
    return review.finish(review.review_move(to_move(game), move, seed))


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(review, "SEARCH_WORK", 500)
    monkeypatch.setattr(review, "_FEWEST_BATCHES", 3)
    monkeypatch.setattr(review, "COMPARISON_WORK", 500)


def test_breaking_five_pairs_to_cut_a_two_is_a_blunder():
    found = verdict(five_pairs_facing_a_two(), parsed("7S 7C 8S 8C 9S 9C"))
    assert (found.grade, found.reason) == (Grade.BLUNDER, Reason.BREAKS_BOMB)
    assert found.move_index == 3
    assert found.after_best.points > found.after_move.points + 0.5


def test_a_certain_win_is_good_and_throwing_it_away_is_worth_the_whole_hand():
    game = position("3S 2H", "5D")
    won, lost = verdict(game, parsed("2H")), verdict(game, parsed("3S"))
    assert (won.grade, str(won.best), won.loss, won.reason) == (Grade.GOOD, "2H", 0, None)
    assert (lost.grade, str(lost.best), lost.loss) == (Grade.BLUNDER, "2H", 1)
    assert (lost.after_move.win_chance, lost.after_move.points) == (0, -1)
    assert (lost.after_best.win_chance, lost.after_best.points) == (1, 1)


def test_a_slower_way_to_a_certain_win_is_not_blamed():
    assert verdict(position("2D 2H", "5D 6D 9C"), parsed("2D")).grade is Grade.GOOD


def test_a_forced_move_gets_no_verdict():
    assert verdict(position("2H 3S", "5D 6D", moves="2H"), PASS) is None


def test_a_sound_move_that_happens_to_lose_is_not_blamed():
    # Of 50 unseen cards only the red two beats this one, and the rival holds just that.
    assert verdict(position("3S 2D", "2H"), parsed("2D")).grade is Grade.GOOD


@pytest.mark.parametrize(("seats", "preset"), list(zip((2, 3, 4, 2), Preset, strict=True)))
def test_changing_the_hidden_cards_changes_no_verdict(hurried, seats, preset):
    rng = Random(seats)
    for game in random_hand(
        rng, dealt(rng, seats, Rules.resolve(preset, seats, instant_wins=False))
    ):
        move = rng.choice(game.legal_moves())
        assert verdict(game, move) == verdict(with_hidden_cards_swapped(rng, game), move)


def test_every_table_gets_coherent_verdicts(hurried):
    rng, grades = Random(0), set()
    for seats, rules in every_table():
        start = (with_a_late_cut if rules.late_cuts else nearly_over)(rng, seats, rules)
        games = [game for game in random_hand(rng, start) if len(game.legal_moves()) > 1]
        for game in rng.sample(games, min(len(games), 2)):
            found = verdict(game, rng.choice(game.legal_moves()))
            assert found.best in game.legal_moves()
            assert (found.loss > 0) == (found.best != found.move)
            assert found.reason is None or found.grade is not Grade.GOOD
            assert 0 <= found.after_move.win_chance <= 1
            grades.add(found.to_proto().grade)
    assert len(grades) == len(Grade)


@pytest.mark.parametrize(
    ("game", "move", "best", "reason"),
    [
        (position("5S 5C", RIVAL), "5S", "5S 5C", Reason.MISSED_GOING_OUT),
        (position("4C 7S 8S 9S 10S", "5D KD AD"), "4C", "7S 8S 9S 10S", Reason.MISSED_SURE_WIN),
        (
            position("3S 2H", RIVAL, rules=Rules(no_finish_on_two=True)),
            "3S",
            "2H",
            Reason.FINISHES_ON_TWOS,
        ),
        (
            position(f"2S {RIVAL}", "3S 3C 3D 3H 9S", moves="2S"),
            "pass",
            "3S 3C 3D 3H",
            Reason.MISSED_CUT,
        ),
        (position("3S 3C 3D 3H 9S JS", RIVAL), "3S", "9S", Reason.BREAKS_BOMB),
        (position("3S 6C 9S KS", "5D"), "3S", "KS", Reason.RIVAL_HAD_ONE_CARD),
        (position("4D 5D", "3S 6C KS", moves="4D"), "pass", "KS", Reason.RIVAL_HAD_ONE_CARD),
        (
            position("3S 6C 9S 2S", f"3D 4H 5H 6D {RIVAL}", rules=SOUTHERN),
            "2S",
            "3S",
            Reason.TWO_COULD_BE_CUT,
        ),
        (position("3S 4S 5S 9S JS", RIVAL), "4S", "9S", Reason.BREAKS_RUN),
        (position("3S 3C 9S JS", RIVAL), "3S", "9S", Reason.BREAKS_SET),
        (
            position("4D 5D 6D", "3S 6C 9S JS 2S", moves="4D", rules=SOUTHERN),
            "6C",
            "2S",
            Reason.TWOS_COULD_ROT,
        ),
        # One rival going out would not leave this seat last.
        (
            position(
                "3C 3S 6C 9S 2S", "4D 5D 6D", RIVAL[6:], moves="3C / 4D / pass", rules=SOUTHERN
            ),
            "6C",
            "2S",
            None,
        ),
        # The run has a spare four.
        (position("3S 4S 4C 5S 9S JS", RIVAL), "4S", "9S", None),
        # Nothing is paid for a cut here, and nothing rots.
        (position("3S 6C 9S 2S", f"3D 4H 5H 6D {RIVAL}"), "2S", "3S", None),
        (position("4D 5D 6D", "3S 6C 9S JS 2S", moves="4D"), "6C", "2S", None),
        # Three cards hold no bomb.
        (position("3S 6C 9S JS 2S", "4D 5D 8H", rules=SOUTHERN), "2S", "3S", None),
        # The better move is the one that helps the rival with one card.
        (position("3S 6C 9S KS", "5D"), "KS", "6C", None),
    ],
)
def test_a_reason_is_given_only_where_its_fact_holds(game, move, best, reason):
    analysis = Analysis(to_move(game), seed=0)
    assert find_reason(analysis, parsed(move), parsed(best)) is reason


def test_the_grades_and_reasons_are_those_of_the_api():
    assert [f"GRADE_{each.name}" for each in Grade] == review_pb2.Grade.keys()[1:]
    reasons = [f"REVIEW_REASON_{each.name}" for each in Reason]
    assert reasons == review_pb2.ReviewReason.keys()[1:]
