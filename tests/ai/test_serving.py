"""How the AI starts, shares its cores and stops."""

import asyncio
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from random import Random

import pytest

from tests.ai.installs import package_copy
from tests.ai.positions import dealt, to_move
from tests.ai.running import choose, sample
from tests.support.processes import Service
from tienlen.v1 import ai_pb2, ai_pb2_grpc
from tienlen_ai import reviewer as reviewing
from tienlen_ai.coach.review import finish, review_move
from tienlen_ai.cores import usable_cores
from tienlen_ai.levels import SEARCH_WORK, Level
from tienlen_ai.network_player import NetworkPlayer
from tienlen_ai.reviewer import MOST_WAITING, Reviewer
from tienlen_ai.settings import AiSettings
from tienlen_ai.thinker import Thinker
from tienlen_rules import PASS
from tienlen_runtime.channels import open_channel
from tienlen_runtime.errors import ApiError
from tienlen_wire import move_to_proto, view_to_proto

GAME = dealt(Random(3), 4)
VIEW = to_move(GAME)


async def wait_for_kernels(service: Service) -> None:
    async with asyncio.timeout(240):
        while "tienlen_ai_kernels_loaded 1.0" not in service.metrics():  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def test_with_nothing_compiled_every_level_and_hints_are_answered_at_once(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    package_copy(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Service("ai", tmp_path) as service:
        async with open_channel(service.wait_ready().address) as channel:
            ai = ai_pb2_grpc.AiServiceStub(channel)
            for level in ai_pb2.AiLevel.values():
                await choose(ai, GAME, level)
            request = ai_pb2.SuggestMovesRequest(view=view_to_proto(GAME, VIEW.seat))
            assert (await ai.SuggestMoves(request)).moves
        assert 'tienlen_ai_degraded_total{reason="loading"} 3.0' in service.metrics()
        assert service.stop() == 0
    assert "kernels loaded" not in service.log_path.read_text()


async def test_once_loaded_moves_and_hints_come_from_the_network_levels(tmp_path: Path) -> None:
    player = NetworkPlayer()
    with Service("ai", tmp_path, ai_search_seconds=60) as service:
        await wait_for_kernels(service.wait_ready())
        async with open_channel(service.address) as channel:
            ai = ai_pb2_grpc.AiServiceStub(channel)
            ranked = player.rank_moves(VIEW, 0, SEARCH_WORK)
            assert await choose(ai, GAME, ai_pb2.AI_LEVEL_HARD, seed=9) == player.choose(VIEW, 9)
            assert await choose(ai, GAME, ai_pb2.AI_LEVEL_EXPERT, seed=0) == ranked[0]
            request = ai_pb2.SuggestMovesRequest(view=view_to_proto(GAME, VIEW.seat))
            assert list((await ai.SuggestMoves(request)).moves) == [*map(move_to_proto, ranked[:3])]
        assert 'tienlen_ai_answers_total{level="expert"} 2.0' in service.metrics()
        assert service.stop() == 0


@pytest.fixture(scope="module")
async def thinker() -> AsyncIterator[Thinker]:
    async with Thinker(AiSettings(ai_threads=1)) as thinker:
        await thinker.loaded()
        yield thinker


async def test_under_overload_calls_think_less_rather_than_queue(thinker: Thinker) -> None:
    before = sample("tienlen_ai_degraded_total", reason="overload")
    calls = [asyncio.create_task(thinker.choose(VIEW, Level.EXPERT, 0, None)) for _ in range(10)]
    await asyncio.sleep(0)
    assert [call.done() for call in calls] == [False] * 2 + [True] * 8
    assert set(await asyncio.gather(*calls)) <= set(VIEW.legal_moves())
    assert sample("tienlen_ai_degraded_total", reason="overload") == before + 9


async def test_a_call_with_no_time_left_gets_the_policys_move(thinker: Thinker) -> None:
    before = sample("tienlen_ai_degraded_total", reason="deadline")
    assert await thinker.choose(VIEW, Level.EXPERT, 0, 0.001) == NetworkPlayer().favourite(VIEW)
    assert sample("tienlen_ai_degraded_total", reason="deadline") == before + 1


async def test_a_review_takes_no_step_while_live_moves_fill_the_cores(
    thinker: Thinker, monkeypatch: pytest.MonkeyPatch
) -> None:
    release, steps = threading.Event(), []
    monkeypatch.setattr(thinker.network, "rank_moves", lambda *_: release.wait() and [PASS])
    advance = reviewing._advance
    monkeypatch.setattr(reviewing, "_advance", lambda work: steps.append(1) or advance(work))
    move = VIEW.legal_moves()[0]
    async with Reviewer(thinker) as reviewer:
        live = asyncio.create_task(thinker.choose(VIEW, Level.EXPERT, 0, None))
        review = asyncio.create_task(reviewer.review(VIEW, move))
        await asyncio.sleep(0.05)
        taken = len(steps)
        release.set()
        await live
        assert await review == finish(review_move(VIEW, move))
    assert taken == 0
    assert len(steps) > 10


async def test_reviews_beyond_the_queue_are_refused_and_cancelled_ones_free_it(
    thinker: Thinker,
) -> None:
    move = VIEW.legal_moves()[0]
    async with Reviewer(thinker) as reviewer:
        waiting = [asyncio.create_task(reviewer.review(VIEW, move)) for _ in range(MOST_WAITING)]
        await asyncio.sleep(0)
        with pytest.raises(ApiError, match="busy"):
            await reviewer.review(VIEW, move)
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)
        assert (await reviewer.review(VIEW, move)).move == move


async def test_no_review_is_made_before_the_kernels_have_loaded() -> None:
    async with Reviewer(Thinker(AiSettings())) as reviewer:
        with pytest.raises(ApiError, match="still starting"):
            await reviewer.review(VIEW, VIEW.legal_moves()[0])


@pytest.mark.parametrize(("limit", "most"), [("50000 100000\n", 1), ("max 100000\n", 10**6)])
def test_a_containers_cpu_limit_bounds_the_cores(tmp_path: Path, limit: str, most: int) -> None:
    (tmp_path / "cpu.max").write_text(limit)
    assert usable_cores(tmp_path / "cpu.max") == min(most, usable_cores(tmp_path / "absent"))
