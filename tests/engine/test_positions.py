"""A position that the engine remembers must be read just as one that it does not."""

import random

import pytest

from tests.rules.tables import random_positions, random_rules
from tests.wire.messages import mutated
from tienlen.v1 import game_pb2
from tienlen_engine import positions
from tienlen_engine.positions import Positions
from tienlen_rules import GameState, deal
from tienlen_wire import WireError, game_from_proto, game_to_proto, update_proto


def hand_in_play(seed):
    """Each position of a random hand, with its message as the engine writes it."""
    rng, seats = random.Random(seed), 2 + seed % 3
    dealt = GameState.start(deal(rng.randbytes(32), [b""] * seats), random_rules(rng, seats), None)
    message = game_to_proto(dealt)
    for game in list(random_positions(rng, dealt))[1:-1]:
        message = game_pb2.GameState.FromString(message.SerializeToString())
        update_proto(message, game, game_pb2.MOVER_PERSON)
        yield message, game


def outcome(read, message):
    try:
        return read(message)
    except WireError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(12))
def test_a_remembered_position_is_what_its_replay_gives(seed):
    memory = Positions()
    for message, game in hand_in_play(seed):
        memory.keep(message, game)
        assert memory.read(message) is game
        assert game == game_from_proto(message)


@pytest.mark.parametrize("seed", range(6))
def test_an_altered_position_is_checked_in_full(seed):
    memory, rng, refused = Positions(), random.Random(seed), 0
    for message, game in hand_in_play(seed):
        for _ in range(5):
            memory.keep(message, game)
            altered = mutated(rng, message)
            expected = outcome(game_from_proto, altered)
            assert outcome(memory.read, altered) == expected
            refused += isinstance(expected, str)
    assert refused


def test_only_the_latest_positions_are_remembered(monkeypatch):
    monkeypatch.setattr(positions, "_MOST_KEPT", 3)
    memory, given = Positions(), list(hand_in_play(0))[:5]
    for message, game in given:
        memory.keep(message, game)
    assert [memory.read(message) is game for message, game in given] == [False] * 2 + [True] * 3
