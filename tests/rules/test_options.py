import pytest

from tienlen_rules import CutTable, InvalidRulesError, Preset, Rules


def test_classic_is_the_default_and_has_no_options() -> None:
    assert Rules.resolve(Preset.CLASSIC, 4) == Rules()


@pytest.mark.parametrize(("seats", "instant_wins"), [(2, False), (3, True), (4, True)])
def test_southern_has_every_option_that_the_table_allows(seats: int, instant_wins: bool) -> None:
    assert Rules.resolve(Preset.SOUTHERN, seats) == Rules(
        cut_table=CutTable.SOUTHERN,
        instant_wins=instant_wins,
        cuts_pay=True,
        rotten_cards=True,
        frozen_seats=True,
    )


def test_an_option_overrides_its_preset_either_way() -> None:
    assert Rules.resolve(Preset.CLASSIC, 4, rotten_cards=True) == Rules(rotten_cards=True)
    assert Rules.resolve(
        Preset.SOUTHERN, 2, cut_table=CutTable.CLASSIC, cuts_pay=False, frozen_seats=False
    ) == Rules(rotten_cards=True)


def test_instant_wins_at_two_seats_are_refused_by_name() -> None:
    with pytest.raises(InvalidRulesError) as refusal:
        Rules.resolve(Preset.CLASSIC, 2, instant_wins=True)
    assert refusal.value.option == "instant_wins"
