import pytest

from tests.rules.tables import play, start
from tienlen_rules import (
    PASS,
    IllegalMoveError,
    ImpossiblePositionError,
    InvalidRulesError,
    Play,
    Refusal,
    deal,
    legal_plays,
    parse_cards,
    parse_hand,
)


@pytest.mark.parametrize(
    ("seat", "cards", "reason"),
    [
        (1, "9H 9H", Refusal.NOT_YOUR_TURN),
        (0, "9H 9H", Refusal.DUPLICATE_CARD),
        (0, "9H 5D", Refusal.CARD_NOT_IN_HAND),
        (0, "5D 9C", Refusal.NOT_A_COMBINATION),
        (0, "", Refusal.NOT_A_COMBINATION),
        (0, "5D", Refusal.MUST_INCLUDE_LOWEST_CARD),
    ],
)
def test_the_first_reason_that_applies_is_given(seat: int, cards: str, reason: Refusal) -> None:
    with pytest.raises(IllegalMoveError) as refusal:
        start("3S 5D 9C", "4S 9H", leader=None).play(seat, parse_cards(cards))
    assert refusal.value.reason is reason
    assert "9H" not in str(refusal.value), "it is in the other hand"


@pytest.mark.parametrize(
    ("cards", "sentence"),
    [
        ("4S 4C", "Your highest card must be higher than 9H."),
        ("4S 5S 6S", "You cannot answer a pair with a run of 3 cards."),
        ("KS AS 2S", "A two cannot be part of a run."),
    ],
)
def test_a_refusal_says_what_is_wrong(cards: str, sentence: str) -> None:
    game = play(start("3S 9S 9H", "4S 4C 5S 6S KS AS 2S"), "9S 9H")
    with pytest.raises(IllegalMoveError) as refusal:
        play(game, cards)
    assert str(refusal.value) == sentence


def test_only_the_opener_is_told_the_card_to_play() -> None:
    game = start("5S 6S", "4D KS", "7S 8S", leader=None)
    assert [str(game.view(seat).required_card) for seat in range(3)] == ["None", "4D", "None"]
    assert play(game, "4D").view(1).required_card is None


def test_a_seat_has_no_moves_off_its_turn() -> None:
    assert start("3S", "4S").view(1).legal_moves() == []


def test_a_timeout_passes_or_leads_the_lowest_single() -> None:
    game = start("4S 4H 9C", "5S 2H")
    assert game.default_move() == Play.parse("4S")
    assert play(game, "9C").default_move() is PASS


def test_a_forfeit_ends_the_hand_on_either_turn() -> None:
    game = start("3S 4S", "5S 6S")
    assert game.forfeit(0).public.places == (1, 0)
    assert game.forfeit(1).public.places == (0, 1)
    with pytest.raises(IllegalMoveError, match="The hand is over"):
        game.forfeit(1).forfeit(0)


def test_a_larger_table_has_no_forfeit() -> None:
    with pytest.raises(ImpossiblePositionError, match="table of two"):
        start("3S", "4S", "5S").forfeit(0)


@pytest.mark.parametrize(
    ("hands", "leader", "cause"),
    [
        (["3S 4S", "4S"], 0, "4S appears twice"),
        (["3S", ""], None, "at least one card"),
        (["", ""], None, "at least one card"),
        (["3S", "4S"], 2, "no seat 2"),
        (["3S", "4S"], -1, "no seat -1"),
    ],
)
def test_an_impossible_deal_is_refused(hands: list[str], leader: int | None, cause: str) -> None:
    with pytest.raises(ImpossiblePositionError, match=cause):
        start(*hands, leader=leader)


@pytest.mark.parametrize("hands", [[], ["3S"], ["3S", "4S", "5S", "6S", "7S"]])
def test_a_table_has_two_to_four_seats(hands: list[str]) -> None:
    with pytest.raises(InvalidRulesError, match=r"^seats: "):
        start(*hands, leader=None)


def test_the_richest_hand_has_2793_leads() -> None:
    plays = legal_plays(parse_hand("3S 3C 3D 4S 4C 4D 5S 5C 5D 5H 6S 6C 6D 6H 7S 7C 7D"))
    assert len(plays) == len(set(plays)) == 2793


@pytest.mark.parametrize(
    ("secret", "entropy", "cause"),
    [(bytes(31), [b"", b""], "secret"), (bytes(32), [b"", bytes(33)], "Seat 1's entropy")],
)
def test_a_shuffle_refuses_bad_sizes(secret: bytes, entropy: list[bytes], cause: str) -> None:
    with pytest.raises(ImpossiblePositionError, match=cause):
        deal(secret, entropy)


def test_moving_entropy_between_seats_changes_the_deal() -> None:
    assert deal(bytes(32), [b"ab", b""]) != deal(bytes(32), [b"a", b"b"])
