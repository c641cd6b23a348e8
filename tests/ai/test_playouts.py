"""Playing on in an imagined world, and the work that it spares."""

from random import Random

import pytest

from tests.ai.positions import dealt, every_table, position, random_hand, to_move
from tienlen_ai.kernels import worlds
from tienlen_ai.kernels.playouts import drop_wasteful_leads, play_on
from tienlen_ai.kernels.policy import list_choices
from tienlen_ai.positions import move_mask, move_of
from tienlen_ai.weights import shipped_weights
from tienlen_ai.workspace import Workspace
from tienlen_rules import Play, Preset, Rules


def loaded(game, space=None):
    space = space or Workspace()
    space.load(shipped_weights(game.public.rules), to_move(game))
    space.mind.dice.state = 1
    return space


def leads_kept(game):
    space = loaded(game)
    moves = space.mind.moves
    list_choices(moves, space.game)
    drop_wasteful_leads(space.mind, space.game)
    return {str(move_of(int(mask))) for mask in moves.cards[: moves.count]}


def outcomes(space, *, forgetful=False):
    """The worth of the policy's two best moves in each of some worlds, and the work it took."""
    policy, critic, belief = space.weights
    moves, _ = space.weigh_moves()
    space.mind.work, found = 0, []
    space.imagine()
    for _ in range(20):
        worlds.reimagine(belief, space.mind, space.world, 10, 1.0)
        for move in moves[:2]:
            if forgetful:
                space.world.lines[:] = 0
            found.append(play_on(policy, critic, space.mind, space.world, move, 7))
    return found, space.mind.work


def test_a_playout_does_not_weigh_leads_that_break_up_a_long_run():
    kept = leads_kept(position("3S 4C 5D 6H 7S 8C JD KS KH", "4D 9C 10D"))
    assert {"3S 4C 5D 6H 7S 8C", "JD", "KS KH"} <= kept
    assert not kept & {"5D", "6H", "4C 5D 6H"}


def test_a_playout_always_has_a_move_left():
    rng = Random(1)
    for seats, rules in list(every_table())[::7]:
        assert all(map(leads_kept, random_hand(rng, dealt(rng, seats, rules))))


@pytest.mark.parametrize(("seats", "preset"), [(2, Preset.SOUTHERN), (4, Preset.NORTHERN)])
def test_remembered_replies_save_work_and_change_no_outcome(seats, preset):
    rng, space, saved = Random(seats), Workspace(), 0
    for game in random_hand(rng, dealt(rng, seats, Rules.resolve(preset, seats))):
        remembered, less = outcomes(loaded(game, space))
        afresh, more = outcomes(loaded(game), forgetful=True)
        assert remembered == afresh
        saved += more - less
    assert saved > 0


@pytest.mark.parametrize("decisions", [0, 2, 5, 1000])
def test_a_playout_that_ends_the_hand_is_worth_its_result(decisions):
    space = loaded(position("3S 4S 5S", "6D 9C"))
    space.imagine()
    policy, critic, _ = space.weights
    going_out = move_mask(Play.parse("3S 4S 5S"))
    assert play_on(policy, critic, space.mind, space.world, going_out, decisions) == 0.5
    assert space.world.win_chance == 1
