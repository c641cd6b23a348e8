"""A client newer than the server asks for an option that the server cannot play."""

from tests.lobby.people import refused
from tests.wire.messages import LATER_OPTION
from tienlen.v1.rules_pb2 import Rules


async def test_an_unknown_rule_option_is_refused_wherever_a_player_gives_rules(world):
    player, rival = await world.guests(2)
    rules = Rules.FromString(LATER_OPTION)
    for call, fields in [
        (player.PlayComputer, {}),
        (player.CreatePrivateTable, {}),
        (player.JoinQuickMatch, {"seats": 2}),
        (player.CreateChallenge, {"opponent_id": rival.id}),
    ]:
        with refused("INVALID_RULES", saying="field 127"):
            await call(rules=rules, **fields)
    assert (await player.PlayComputer()).table.id


async def test_padded_rules_are_refused_for_their_size(world):
    [player] = await world.guests(1)
    with refused("INVALID_RULES", saying="longer than 1024 bytes"):
        await player.PlayComputer(rules=Rules.FromString(LATER_OPTION * 1000))
