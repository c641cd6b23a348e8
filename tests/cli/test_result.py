from tests.cli.hands import finished_hand
from tienlen.v1.table_pb2 import FinishedHand
from tienlen_cli.terminal.table import felt
from tienlen_rules import Preset


def lines(hand: FinishedHand) -> list[str]:
    return [" ".join(line.split()) for line in felt.result(hand, "me").plain.splitlines()]


def test_a_cut_is_itemised_on_both_sides() -> None:
    hand = finished_hand(Preset.SOUTHERN, seats=4, seed=12)
    assert felt.headline(hand, "me") == "You came 4th"
    assert lines(hand)[:8] == [
        "1st +4 Computer 1",
        "+2 Place",
        "+2 Chặt (cut) from Computer 2 2♥",
        "2nd +1 Computer 3",
        "3rd -3 Computer 2",
        "-1 Place",
        "-2 Chặt (cut) to Computer 1 2♥",
        "4th -2 Đức",
    ]


def test_rotten_cards_are_named_in_vietnamese() -> None:
    shown = lines(finished_hand(Preset.SOUTHERN, seats=4, seed=2979))
    assert sum("Thối (rotten cards)" in line for line in shown) == 2


def test_an_instant_win_shows_its_pattern_and_who_pays() -> None:
    shown = lines(finished_hand(Preset.SOUTHERN, seats=4, seed=92))
    assert shown[0].startswith("Tới trắng! ")
    assert sum(line.startswith("-2 Tới trắng (instant win) to ") for line in shown) == 3
