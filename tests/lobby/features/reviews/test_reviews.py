import asyncio
import gc
from collections import Counter

import grpc
import pytest
from prometheus_client import REGISTRY

from tests.lobby.api.test_leaks import cards_in, played
from tests.lobby.cluster.test_retention import DAY, count, sweep
from tests.lobby.coach import QuickCoach
from tests.lobby.features.personal_data.test_export_and_deletion import exported
from tests.lobby.features.tables.test_set_deals import cards, set_deal
from tests.lobby.games import (
    PASS,
    deal,
    dealt_challenge,
    move,
    on_turn,
    play,
    play_out,
    private_table,
)
from tests.lobby.people import outcome, refused
from tienlen.v1 import ai_pb2
from tienlen.v1.game_pb2 import MOVER_COMPUTER, MOVER_PERSON, MOVER_TIMEOUT
from tienlen.v1.table_service_pb2 import ReviewHandRequest
from tienlen_ai.reviewer import Reviewer
from tienlen_ai.service import AiService
from tienlen_ai.settings import AiSettings
from tienlen_ai.thinker import Thinker
from tienlen_lobby import upstream
from tienlen_lobby.features.reviews import coach as stepping
from tienlen_runtime.errors import ApiError

pytestmark = pytest.mark.settings(turn_seconds=600, test_mode=True)

SHORT = set_deal("3S 6C 9D KH", "4S 7C 10D QH", leader=0)
LINE = ("3S", "4S", "6C", "7C", "9D", "pass", "KH")


@pytest.fixture
def coach(world, monkeypatch):
    """With one move to a step, so that no test rests on the machine's speed."""
    monkeypatch.setattr(stepping, "_STEP_TIME", 0)
    world.ai.coach = QuickCoach()
    return world.ai.coach


async def short_hand(people, dealt=SHORT, line=LINE):
    """Play a private hand, and give the fields that name it."""
    table_id = await private_table(people, set_deals=[dealt])
    await deal(table_id, people)
    for text in line:
        mover, table = await on_turn(table_id, people)
        made = PASS if text == "pass" else play(*cards(text))
        await mover.MakeMove(table_id=table_id, turn=table.turn, move=made)
    for person in people:
        await person.LeaveTable(table_id=table_id)
    return {"table_id": table_id, "hand_number": 1}


async def public_hand(world):
    """A hand that anyone may fetch, in which each seat led or answered twice."""
    table_id, people = await dealt_challenge(world)
    for _ in range(4):
        mover, table = await on_turn(table_id, people)
        first = (await mover.ListLegalMoves(table_id=table_id)).moves[0]
        await mover.MakeMove(table_id=table_id, turn=table.turn, move=first)
    await people[0].Resign(table_id=table_id)
    return {"table_id": table_id, "hand_number": 1}, people


async def whole(person, **fields):
    for _ in range(100):
        if (review := (await person.ReviewHand(**fields)).review).complete:
            return review
    raise AssertionError("the review never ended")


def indexes(review):
    return [each.move_index for each in review.moves]


def counted():
    stages = ("started", "completed")
    return Counter(
        {s: REGISTRY.get_sample_value("tienlen_reviews_total", {"stage": s}) for s in stages}
    )


async def test_each_call_goes_further_on_any_replica_and_no_move_is_asked_twice(world, coach):
    an, binh = people = await world.guests(2)
    hand, before = await short_hand(people), counted()
    steps = [(await an.ReviewHand(**hand)).review, (await an.elsewhere().ReviewHand(**hand)).review]
    await world.restart()
    steps += [(await binh.ReviewHand(**hand, seat=0)).review, (await an.ReviewHand(**hand)).review]

    assert [each.progress for each in steps] == [0.25, 0.5, 0.75, 1]
    assert [each.complete for each in steps] == [False, False, False, True]
    assert [indexes(each) for each in steps] == [[0], [0, 2], [0, 2, 4], [0, 2, 4, 6]]
    assert [each.move for each in steps[-1].moves] == [play(*cards(text)) for text in LINE[::2]]
    assert len(coach.asked) == 4
    assert counted() - before == {"started": 1, "completed": 1}


async def test_a_forced_move_is_left_out(world, coach):
    people = await world.guests(2)
    review = await whole(people[1], **await short_hand(people))
    assert (review.seat, indexes(review), review.progress, len(coach.asked)) == (1, [1, 3], 1, 3)


async def test_a_complete_review_needs_neither_the_ai_nor_the_engine(world, coach):
    an, binh = people = await world.guests(2)
    hand = await short_hand(people)
    review = await whole(an, **hand)
    await world.stop_engine()
    assert (await binh.ReviewHand(**hand, seat=0)).review == review
    assert len(coach.asked) == 4


async def test_the_ai_is_sent_only_what_the_seat_could_see_then(world, coach):
    people = await world.guests(3)
    table_id = await private_table(people)
    await deal(table_id, people)
    record = (await play_out(table_id, people)).record
    for seat, person in enumerate(people):
        coach.asked.clear()
        await whole(person, table_id=table_id, hand_number=1)
        turns = [index for index, made in enumerate(record.moves) if made.seat == seat]
        assert turns
        for index, request in zip(turns, coach.asked, strict=True):
            view, earlier = request.view, record.moves[:index]
            own = set(record.hands[seat].cards)
            assert cards_in(request) == own | played(earlier)
            assert set(view.cards) == own - played(earlier)
            assert (view.seat, view.state.turn_seat, view.state.moves) == (seat, seat, earlier)
            assert not view.state.HasField("result")
            assert request.move == record.moves[index].move


async def test_hands_that_differ_only_in_hidden_cards_get_the_same_review(world, coach):
    an, _ = people = await world.guests(2)
    first = await short_hand(people)
    second = await short_hand(people, set_deal("3S 6C 9D KH", "4S 7C 2D 2H", leader=0))
    assert await whole(an, **first) == await whole(an, **second)
    assert coach.asked[:4] == coach.asked[4:]
    assert await whole(an, **first, seat=1) != await whole(an, **second, seat=1)


@pytest.mark.settings(turn_seconds=5)
async def test_moves_made_by_the_clock_or_a_computer_are_not_reviewed(world, coach):
    an, binh = people = await world.guests(2)
    medium = [ai_pb2.AI_LEVEL_MEDIUM]
    low, high = "3S 3C 4S 5C 6D 7H 9S 10C QD", "KS KC KD AS AC AD 2S 2C 2D"
    dealt = set_deal(low, high, "3D 8S 8C JS JC QH 4H", leader=0)
    table_id = await private_table(people, seats=3, computers=medium, set_deals=[dealt])
    await deal(table_id, people)
    await an.MakeMove(
        table_id=table_id, turn=(await an.look(table_id)).turn, move=play(*cards("3S"))
    )

    async def binh_has_timed_out():
        return len((await an.look(table_id)).view.state.moves) > 1

    await world.pass_time_until(binh_has_timed_out)
    await an.Resign(table_id=table_id)

    async def over():
        return (await binh.ListHands()).hands

    await world.pass_time_until(over)
    [hand] = await over()
    movers = [{made.made_by for made in hand.record.moves if made.seat == n} for n in range(2)]
    assert movers[0] >= {MOVER_PERSON, MOVER_COMPUTER}
    assert MOVER_TIMEOUT in movers[1]
    reviews = [await whole(an, table_id=table_id, hand_number=1, seat=n) for n in range(3)]
    assert [indexes(each) for each in reviews] == [[0], [], []]
    assert (len(coach.asked), await count(world, "review_starts")) == (1, 1)


async def test_a_hand_that_is_tried_again_is_reviewed_from_there_once_it_is_over(world, coach):
    an, _ = people = await world.guests(2)
    source = await short_hand(people)
    table_id = (await an.RetryHand(**source, move_index=4)).table.id
    await deal(table_id, [an])
    with refused("HAND_NOT_FOUND"):
        await an.ReviewHand(table_id=table_id, hand_number=1)
    await play_out(table_id, [an])
    assert indexes(await whole(an, table_id=table_id, hand_number=1))[0] == 4


async def test_the_real_coach_grades_a_hand_alike_whatever_the_hidden_cards_were(world):
    an, _ = people = await world.guests(2)
    first = await short_hand(people)
    second = await short_hand(people, set_deal("3S 6C 9D KH", "4S 7C 2D 2H", leader=0))
    async with Thinker(AiSettings()) as thinker, Reviewer(thinker) as reviewer:
        await thinker.loaded()
        world.ai.coach = AiService(thinker, reviewer)
        review = await whole(an, **first)
        assert await whole(an, **second) == review
    assert {2, 4} <= set(indexes(review))
    assert all(each.grade and each.best.WhichOneof("action") for each in review.moves)


async def test_whoever_may_fetch_a_hand_may_review_it_and_nobody_one_in_play(world, coach):
    outsider, (open_hand, people) = await world.guest(), await public_hand(world)
    assert (await whole(outsider, **open_hand, seat=1)).seat == 1
    with refused("INVALID_REQUEST", saying="did not play"):
        await outsider.ReviewHand(**open_hand)
    for seat in (-1, 2):
        with refused("INVALID_REQUEST", saying=f"from 0 to 1, not {seat}"):
            await outsider.ReviewHand(**open_hand, seat=seat)

    friends = await world.guests(2)
    private = await short_hand(friends)
    await whole(friends[0], **private)
    coach.asked.clear()
    for fields in ({}, {"seat": 0}, {"seat": 9}):
        with refused("HAND_NOT_FOUND"):
            await outsider.ReviewHand(**private, **fields)

    table_id = open_hand["table_id"]
    await deal(table_id, people)
    mover, _ = await on_turn(table_id, people)
    await move(mover, table_id)
    with refused("HAND_NOT_FOUND"):
        await mover.ReviewHand(table_id=table_id, hand_number=2)
    assert coach.asked == []


async def test_calls_at_once_make_one_review_and_count_once(world, coach):
    an, binh = people = await world.guests(2)
    hand, before = await short_hand(people), counted()
    coach.free.clear()
    callers = (an, an.elsewhere(), binh, binh.elsewhere())
    calls = asyncio.gather(*(whole(each, **hand, seat=0) for each in callers))
    await coach.until_asked(len(world.replicas))
    coach.free.set()
    first, *rest = await calls
    assert (indexes(first), rest) == ([0, 2, 4, 6], [first] * 3)
    assert len(coach.asked) <= 4 * len(world.replicas)
    assert await count(world, "review_starts") == 1
    assert counted() - before == {"started": 1, "completed": 1}


@pytest.mark.settings(max_reviews_at_once=2)
async def test_a_player_has_one_review_at_a_time_and_a_replica_a_few(world, coach):
    (one, _), (other, _) = await public_hand(world), await public_hand(world)
    an, binh, chi = await world.guests(3)
    an.replica = binh.replica = chi.replica
    coach.free.clear()
    calls = [asyncio.create_task(an.ReviewHand(**one, seat=0))]
    await coach.until_asked(1)
    with refused("RATE_LIMITED", saying="one review at a time"):
        await an.ReviewHand(**one, seat=1)
    calls.append(asyncio.create_task(binh.ReviewHand(**one, seat=1)))
    await coach.until_asked(2)
    with refused("OVERLOADED"):
        await chi.ReviewHand(**other, seat=0)

    table_id = (await chi.PlayComputer(seats=2)).table.id
    await deal(table_id, [chi])
    assert (await play_out(table_id, [chi])).record.moves
    coach.free.set()
    await asyncio.gather(*calls)
    assert (await whole(chi, **other, seat=0)).complete


@pytest.mark.parametrize("refusal", [None, ApiError("OVERLOADED", "Busy.")])
async def test_hanging_up_ends_the_work_with_the_step_which_still_counts(
    world, coach, refusal, caplog
):
    an, _ = people = await world.guests(2)
    hand = await short_hand(people)
    coach.free.clear()
    coach.refusals[0] = refusal
    call = an.start("ReviewHand", ReviewHandRequest(**hand))
    await coach.until_asked(1)
    call.cancel()
    await an.GetProfile()
    coach.free.set()
    await sweep(world, 1)
    assert (len(coach.asked), await count(world, "review_starts")) == (1, 0 if refusal else 1)
    assert indexes((await an.ReviewHand(**hand)).review) == ([0] if refusal else [0, 2])
    gc.collect()
    assert "never retrieved" not in caplog.text


@pytest.mark.settings(reviews_per_day=1)
async def test_only_starting_a_review_counts_against_the_daily_limit(world, coach):
    an, binh = people = await world.guests(2)
    first, second = await short_hand(people), await short_hand(people)
    await whole(an, **first)
    with refused("LIMIT_REACHED", saying="in a day"):
        await an.elsewhere().ReviewHand(**second)
    assert len(coach.asked) == 4

    await binh.ReviewHand(**second, seat=0)
    assert await whole(an, **second) == await whole(an, **first)
    await sweep(world, DAY + 1)
    assert await count(world, "review_starts") == 0
    assert (await whole(an, **first, seat=1)).moves


@pytest.mark.settings(reviews_per_day=1)
async def test_starting_on_two_replicas_at_once_does_not_pass_the_limit(world, coach):
    an, _ = people = await world.guests(2)
    hand = await short_hand(people)
    coach.free.clear()
    calls = asyncio.gather(
        outcome(an.ReviewHand(**hand, seat=0)), outcome(an.elsewhere().ReviewHand(**hand, seat=1))
    )
    await coach.until_asked(len(world.replicas))
    coach.free.set()
    assert [each for each in await calls if isinstance(each, str)] in (
        ["LIMIT_REACHED"],
        ["RATE_LIMITED"],
    )
    assert (await count(world, "reviews"), await count(world, "review_starts")) == (1, 1)


@pytest.mark.settings(address_reviews_per_hour=1, client_address_header="X-Forwarded-For")
async def test_new_guests_bring_an_address_no_more_reviews(world, coach):
    hand, _ = await public_hand(world)
    pest, again = await world.guests(2)
    again.replica = pest.replica
    pest.headers = again.headers = [("x-forwarded-for", "192.0.2.1")]
    await whole(pest, **hand, seat=0)
    with refused("LIMIT_REACHED", saying="this address"):
        await again.ReviewHand(**hand, seat=1)
    assert (await again.ReviewHand(**hand, seat=0)).review.complete
    again.headers = [("x-forwarded-for", "192.0.2.2")]
    assert (await whole(again, **hand, seat=1)).complete


@pytest.mark.settings(reviews_per_day=0)
async def test_an_operator_can_turn_reviews_off(world, coach):
    an, _ = people = await world.guests(2)
    with refused("REVIEWS_OFF"):
        await an.ReviewHand(**await short_hand(people))
    assert coach.asked == []
    assert (await an.GetServerInfo()).limits.reviews_per_day == 0
    await world.restart(reviews_per_day=7)
    assert (await an.GetServerInfo()).limits.reviews_per_day == 7


@pytest.mark.settings(reviews_per_day=1, address_reviews_per_hour=1)
@pytest.mark.parametrize("reason", ["OVERLOADED", "UNAVAILABLE"])
async def test_a_busy_ai_costs_no_allowance_and_no_work_and_is_not_taken_for_down(
    world, coach, reason, monkeypatch
):
    monkeypatch.setattr(stepping, "_STEP_TIME", 10**9)
    an, _ = people = await world.guests(2)
    hand = await short_hand(people)
    coach.refusals = dict.fromkeys((0, 3, 4), ApiError(reason, "Not now."))
    assert await outcome(an.ReviewHand(**hand)) == reason
    assert await count(world, "reviews") == 0
    assert indexes((await an.ReviewHand(**hand)).review) == [0, 2]
    assert await outcome(an.ReviewHand(**hand)) == reason
    assert indexes((await an.ReviewHand(**hand)).review) == [0, 2, 4, 6]
    assert [replica.ai.health.failures for replica in world.replicas] == [0] * len(world.replicas)


@pytest.mark.settings(ai_timeout_seconds=0.05)
async def test_an_ai_with_no_idle_time_is_busy_and_not_down(world, coach, monkeypatch):
    monkeypatch.setattr(upstream, "_REVIEW_WAIT_SECONDS", 0)
    an, _ = people = await world.guests(2)
    coach.free.clear()
    with refused("OVERLOADED"):
        await an.ReviewHand(**await short_hand(people))
    assert not any(replica.ai.health.failures for replica in world.replicas)


async def test_an_ai_with_no_expert_has_reviews_off(world):
    an, _ = people = await world.guests(2)
    with refused("REVIEWS_OFF"):
        await an.ReviewHand(**await short_hand(people))
    assert await count(world, "review_starts") == 0


async def test_an_ai_of_the_first_release_is_passed_over_or_else_has_reviews_off(world, coach):
    an, _ = people = await world.guests(2)
    hand = await short_hand(people)
    old = grpc.aio.server()
    old_address = f"127.0.0.1:{old.add_insecure_port('127.0.0.1:0')}"
    await old.start()
    try:
        await world.restart(ai_address=old_address)
        with refused("REVIEWS_OFF"):
            await an.ReviewHand(**hand)
        await world.restart(ai_address=f"ipv4:{old_address},{world.ai_address}")
        for replica in world.replicas:  # Until its channel has reached both.
            replica.ai.levels = []
            async with asyncio.timeout(60):
                while not replica.ai.levels:
                    await replica.ai.probe()
        assert indexes(await whole(an, **hand)) == [0, 2, 4, 6]
    finally:
        await old.stop(0)


@pytest.mark.parametrize(("hand_days", "review_days"), [(2, 0), (0, 2)])
async def test_a_review_goes_in_its_time_or_with_its_hand(world, coach, hand_days, review_days):
    await world.restart(hand_retention_days=hand_days, review_retention_days=review_days)
    an, _ = people = await world.guests(2)
    await whole(an, **await short_hand(people))
    await sweep(world, DAY + 1)
    assert await count(world, "reviews") == 1
    await sweep(world, DAY)
    assert (await count(world, "reviews"), await count(world, "hands")) == (0, not hand_days)


async def test_a_hand_that_is_purged_during_the_first_step_is_not_found(world, coach):
    an, _ = people = await world.guests(2)
    hand = await short_hand(people)
    coach.free.clear()
    call = asyncio.create_task(outcome(an.ReviewHand(**hand)))
    await coach.until_asked(1)
    await world.sql("DELETE FROM hands")
    coach.free.set()
    assert await call == "HAND_NOT_FOUND"


async def test_a_review_is_the_data_of_the_player_whose_play_it_is_about(world, coach):
    an, binh = people = await world.guests(2)
    hand = await short_hand(people)
    review = await whole(binh, **hand, seat=0)
    of_an, of_binh = await exported(an.ExportAccount), await exported(binh.ExportAccount)
    assert [len(each["moves"]) for each in of_an["reviews"]] == [4]
    assert [each["tableId"] for each in of_binh["reviews_started"]] == [hand["table_id"]]
    assert of_an["reviews_started"] == of_binh["reviews"] == []

    async def gone():
        return not await count(world, "reviews")

    await an.DeleteAccount()
    await world.pass_time_until(gone)
    assert await count(world, "review_starts") == 1
    assert await whole(binh, **hand, seat=0) == review
    assert [row[0] for row in await world.sql("SELECT player_id FROM reviews")] == [None]
