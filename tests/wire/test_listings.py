from tienlen_rules import PASS, legal_plays, parse_hand
from tienlen_wire import listing_to_proto, move_to_proto


def test_a_listing_holds_the_same_messages_as_writing_each_move_alone():
    pairs = " ".join(f"{rank}{suit}" for rank in [*range(3, 11), *"JQKA"] for suit in "SH")
    moves = [*legal_plays(parse_hand(f"{pairs} 2S 2C 2D 2H")), PASS]
    assert max(len(move) for move in moves[:-1]) == 24
    assert list(listing_to_proto(moves).moves) == [move_to_proto(move) for move in moves]


def test_no_moves_make_an_empty_listing():
    assert not listing_to_proto([]).moves
