import pytest

from tests.chaos.stalls import percentile, stall

THINKING = [(0, 4), (1, 2), (5, 8), (11, 12), (30, 31)]


@pytest.mark.parametrize(
    ("fault_at", "window", "seconds"),
    [(1, 2, 0), (1, 4, 1), (6, 3, 3), (9, 1, 2), (9, 4, 18)],
    ids=["thinking", "the next wait", "begun in the window", "under way", "never cut short"],
)
def test_a_stall_is_the_longest_wait_after_the_fault(fault_at, window, seconds):
    assert stall(THINKING, fault_at, window) == seconds


def test_a_percentile_is_by_nearest_rank():
    assert [percentile(list(range(200, 0, -1)), each) for each in (50, 99, 100)] == [100, 198, 200]
