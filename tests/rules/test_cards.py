import subprocess
import sys
from itertools import pairwise

import pytest

from tienlen_rules import (
    DECK,
    Card,
    ImpossiblePositionError,
    UnknownCardError,
    format_cards,
    parse_cards,
    parse_hand,
)


def test_cards_rank_by_rank_then_suit() -> None:
    cards = parse_cards("3S 3C 3D 3H 4S 10H JS QS KS AH 2S 2H")
    assert all(low < high for low, high in pairwise(cards))
    assert (cards[0], cards[-1]) == (1, 52)


def test_every_card_reads_back_from_its_text() -> None:
    assert parse_hand(format_cards(DECK)) == DECK


@pytest.mark.parametrize(
    "text",
    [
        "3S 10H QC 2D",
        "2d qc th 3s",
        "3♠ T♥ Q♣ 2♦",
        "3♤ 10♡ q♧ 2♢",
        "3♠\ufe0f 10♥\ufe0f Q♣\ufe0e 2♦\ufe0f",
        "3s,10h;qc\r\n2d\n",
        "  3s ,, 10h;\tqc\u00a02d ",
        "\ufeff3s \u200b 10h qc 2d",
        "３Ｓ，１０Ｈ；ｑｃ\u3000２Ｄ",
    ],
)
def test_cards_are_read_as_people_type_them(text: str) -> None:
    assert format_cards(parse_cards(text)) == "3S 10H QC 2D"


@pytest.mark.parametrize("word", ["1S", "11H", "3", "S", "3X", "S3", "3S4S", "0S", "TTH", "joker"])
def test_an_unknown_card_is_refused_by_name(word: str) -> None:
    with pytest.raises(UnknownCardError, match=f"^'{word}' is not a card"):
        parse_cards(f"3S {word} 4S")


def test_an_unknown_card_is_echoed_short_and_harmless() -> None:
    with pytest.raises(UnknownCardError) as refusal:
        parse_cards("\x1b[2J\u202e" + "x" * 5000)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 100


def test_a_hand_cannot_hold_a_card_twice() -> None:
    with pytest.raises(ImpossiblePositionError, match="10H appears twice"):
        parse_hand("10h 3s T♥")


@pytest.mark.parametrize("number", [0, 53, -1])
def test_only_52_numbers_are_cards(number: int) -> None:
    with pytest.raises(UnknownCardError):
        Card(number)


def test_the_rules_import_only_the_standard_library() -> None:
    script = (
        "import sys; before = set(sys.modules); import tienlen_rules;"
        "print({m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"{'tienlen_rules'}"
