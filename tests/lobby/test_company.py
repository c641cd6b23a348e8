import asyncio

import pytest

from tienlen_lobby import company
from tienlen_lobby.company import Gathering, pause_for_company


@pytest.fixture
def pause(monkeypatch):
    def set_to(seconds):
        monkeypatch.setattr(company, "pause_for_company", lambda busy: seconds)

    return set_to


async def arrive(gathering):
    caller = asyncio.create_task(gathering.join())
    await asyncio.sleep(0)
    return caller


def test_the_pause_is_nothing_when_idle_and_bounded_when_saturated():
    pauses = [pause_for_company(busy) for busy in (0, 0.1, 0.5, 0.8, 1, 1.01)]
    assert pauses == sorted(pauses)
    assert (pauses[0], pauses[-1]) == (0, 0.04)


async def test_calls_further_apart_than_the_pause_are_not_held(pause):
    pause(0.001)
    gathering = Gathering()
    for _ in range(3):
        assert (await arrive(gathering)).done()
        await asyncio.sleep(0.01)


async def test_close_calls_leave_together_even_if_the_first_of_them_gives_up(pause):
    pause(0.5)
    gathering = Gathering()
    assert (await arrive(gathering)).done()
    gone, *held = [await arrive(gathering) for _ in range(3)]
    assert not any(each.done() for each in (gone, *held))
    gone.cancel()
    done, _ = await asyncio.wait(held, timeout=10, return_when=asyncio.FIRST_COMPLETED)
    assert done == set(held)
