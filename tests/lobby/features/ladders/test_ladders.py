"""The order and the ranks of the leaderboard."""

import pytest

# The last two are provisional, and the third is a bot.
VALUES = [1900, 1800, 1800, 1800, 1700, 1600, 1600, 2500, 1600]
RANKS = [1, 2, 2, 2, 5, 6, 6, 8, 9]


@pytest.fixture
async def people(world):
    """In the order in which they are listed."""
    people = sorted(await world.guests(len(VALUES), online=False), key=lambda p: p.id, reverse=True)
    for n, (person, value) in enumerate(zip(people, VALUES, strict=True)):
        await world.sql(
            "INSERT INTO ratings (player_id, seats, mu, sigma, value, hands, established) "
            f"VALUES ('{person.id}', 2, 25, 3, {value}, 50, {n < 7})"
        )
    await world.sql(f"UPDATE players SET bot = true WHERE id = '{people[2].id}'")
    return people


async def listed(viewer, **fields):
    found, token = [], ""
    while True:
        page = await viewer.GetLeaderboard(page_token=token, **fields)
        found += [(each.rank, each.player.id) for each in page.entries]
        if not (token := page.next_page_token):
            return found


@pytest.mark.parametrize("page_size", [1, 2, 20])
async def test_equal_ratings_share_a_rank_and_provisional_ones_come_last(people, page_size):
    expected = list(zip(RANKS, [each.id for each in people], strict=True))
    assert await listed(people[0], page_size=page_size) == expected
    page = await people[7].GetLeaderboard()
    assert [each.rating.provisional for each in page.entries] == [False] * 7 + [True] * 2
    assert page.my_rating == page.entries[7].rating == page.entries[7].player.two_seat_rating


@pytest.mark.parametrize("without_bots", [False, True])
async def test_the_rows_around_a_player_have_the_ranks_that_they_have_from_the_top(
    world, people, without_bots
):
    await (await world.staff()).MarkCheat(player_id=people[0].id, reason="Fed")
    everyone = await listed(people[1], without_bots=without_bots)
    assert (len(everyone), everyone[0][0]) == (8 - without_bots, 1)
    by_id = {each.id: each for each in people}
    for n, (_, player_id) in enumerate(everyone):
        around = await listed(
            by_id[player_id], around_me=True, page_size=3, without_bots=without_bots
        )
        assert around == everyone[max(0, n - 1) :]
    assert await listed(await world.guest(), around_me=True, without_bots=without_bots) == everyone


async def test_a_season_is_read_in_pages_from_the_top_or_from_a_player(world, people):
    dates = {"name": "Tết", "end_time": world.in_seconds(3600)}
    season = (await (await world.staff()).ScheduleSeason(**dates)).season
    columns = "player_id, seats, mu, sigma, value, hands, established"
    await world.sql(
        f"INSERT INTO season_ratings (season_id, {columns}) "
        f"SELECT '{season.id}', {columns} FROM ratings WHERE hands > 0"
    )
    established = list(zip(RANKS, [each.id for each in people], strict=True))[:7]
    assert await listed(people[0], season_id=season.id, page_size=2) == established
    for n, person in enumerate(people[:7]):
        around = await listed(person, season_id=season.id, around_me=True, page_size=3)
        assert around == established[max(0, n - 1) :]


@pytest.mark.settings(bots_on_ladders=False)
async def test_an_operator_can_keep_bots_off_the_ladder(people):
    assert [rank for rank, _ in await listed(people[0])] == [1, 2, 2, 4, 5, 5, 7, 8]


async def test_the_ceiling_follows_the_middle_of_the_established(world, people):
    await world.sql("UPDATE ratings SET value = value - 300")
    await world.replicas[0].seasons.reset_ceilings()
    two, four = [row[0] for row in await world.sql("SELECT value FROM ceilings ORDER BY seats")]
    assert (two, four) == (1500, 1400)
