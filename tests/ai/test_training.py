"""Self-play training."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tienlen_ai.kernels import network
from tienlen_ai.kernels.jit import Floats
from tienlen_ai.training import backprop, trainer
from tienlen_ai.training.trainer import Trainer
from tienlen_ai.weights import Weights, WeightsError

INPUTS = {3: 1.0, 7: -0.5, 11: 2.0}


@pytest.fixture(autouse=True)
def short_steps(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(trainer, "DECISIONS_PER_STEP", 600)
    monkeypatch.setattr(trainer, "CURVE_HANDS", 200)


def dense_output(weights: np.ndarray) -> float:
    """The network in plain NumPy."""
    rows = weights[network.INPUT_ROWS :].reshape(-1, network.FIRST)
    sums = weights[: network.FIRST] + sum(value * rows[index] for index, value in INPUTS.items())
    bias, start = network.FIRST, network.UNITS
    for width in network.WIDTHS[1:]:
        layer = weights[start : start + len(sums) * width].reshape(-1, width)
        sums = np.maximum(sums, 0) @ layer + weights[bias : bias + width]
        bias, start = bias + width, start + layer.size
    return float(sums[0])


def evaluated(weights: Floats) -> network.Signals:
    signals = network.Signals.new()
    for index, value in INPUTS.items():
        network.put(signals, index, value)
    network.evaluate(weights, signals)
    return signals


def test_the_sparse_network_and_its_gradient_match_dense_arithmetic() -> None:
    rng = np.random.default_rng(0)
    weights, gradient = network.random_weights(12, rng), network.zero_weights(12)
    weights += rng.normal(0, 0.05, len(weights))
    signals = evaluated(weights)
    exact = weights.astype(np.float64)
    assert signals.sums[network.OUTPUT] == pytest.approx(dense_output(exact), rel=1e-4)

    signals.errors[network.OUTPUT] = 1
    backprop.backward(weights, gradient, signals)
    backprop.credit_inputs(gradient, signals, 0, signals.count)
    for _ in range(5):
        nudge = rng.normal(0, 1e-7, len(weights))
        slope = (dense_output(exact + nudge) - dense_output(exact)) / 1e-7
        assert gradient @ nudge / 1e-7 == pytest.approx(slope, abs=0.01)


def test_a_short_run_learns_to_beat_greedy_and_draws_its_curve(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(trainer, "STEPS_PER_CHECKPOINT", 40)
    assert list(Trainer(tmp_path, seed=1, steps=120).run()) == list(range(1, 121))
    curve = list(csv.DictReader((tmp_path / "curve.csv").read_text().splitlines()))
    assert [row["step"] for row in curve] == ["40", "80", "120"]
    assert float(curve[-1]["first_rate_2_seats"]) > 0.5
    assert len(ElementTree.parse(tmp_path / "curve.svg").findall("{*}polyline")) == 2
    assert Weights.load(tmp_path / "weights.npz").policy.any()


def test_a_resumed_run_ends_as_an_unbroken_one_does(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(trainer, "STEPS_PER_CHECKPOINT", 2)
    unbroken, reseeded = Trainer(tmp_path / "a", 1, steps=6), Trainer(tmp_path / "b", 2, steps=6)
    list(unbroken.run()), list(reseeded.run())
    assert 3 in Trainer(tmp_path / "c", 1, steps=6).run()  # Stops there, past a checkpoint.
    resumed = Trainer(tmp_path / "c", 1, steps=6)
    assert list(resumed.run()) == [3, 4, 5, 6]
    assert all(map(np.array_equal, resumed.weights, unbroken.weights))
    assert not any(map(np.array_equal, reseeded.weights, unbroken.weights))


def test_a_checkpoint_from_another_seed_is_refused(tmp_path: Path) -> None:
    list(Trainer(tmp_path, seed=1, steps=1).run())
    with pytest.raises(WeightsError, match="seed 1"):
        Trainer(tmp_path, seed=2, steps=1)


@pytest.mark.parametrize(
    "fault", ["missing", "empty", "text", "wrong size", "pickled", "cut short"]
)
def test_a_bad_weights_file_is_refused_by_name(tmp_path: Path, fault: str) -> None:
    path = tmp_path / "bad.npz"
    if fault == "wrong size":
        np.savez(path, policy=np.zeros(3))
    elif fault == "pickled":
        np.savez(path, policy=np.array([{}]))
    elif fault == "cut short":
        Weights.load().save(path)
        path.write_bytes(path.read_bytes()[:5000])
    elif fault != "missing":
        path.write_text("" if fault == "empty" else "weights")
    with pytest.raises(WeightsError, match=r"bad\.npz"):
        Weights.load(path)
