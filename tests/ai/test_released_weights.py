"""Weights and checkpoints from earlier releases. The networks of 1.0.0 had fewer inputs.

A release's `moves.json` is what its own code made of `choices`, with its weights.
"""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tienlen_ai import network_player
from tienlen_ai.network_player import NetworkPlayer
from tienlen_ai.training import trainer
from tienlen_ai.training.trainer import Trainer
from tienlen_ai.weights import Weights
from tienlen_rules import GameState, Preset, Rules, deal

FIRST_RELEASE = Path(__file__).with_name("release-1.0.0")
SECOND_RELEASE = Path(__file__).with_name("release-1.1.0")


def choices(player: NetworkPlayer, preset: Preset, seats: int) -> list[str]:
    """What the policy, `hard` and `expert` play at each turn of a seeded hand."""
    rng, made = Random(f"{preset.name} {seats}"), []
    game = GameState.start(deal(rng.randbytes(32), [b""] * seats), Rules.resolve(preset, seats))
    while (seat := game.public.turn) is not None:
        view = game.view(seat)
        moves = [
            player.favourite(view),
            player.choose(view, 1),
            player.rank_moves(view, 1, 2000)[0],
        ]
        made.append(" / ".join(map(str, moves)))
        game = game.play(seat, moves[0])
    return made


def unsearched(turns: list[str]) -> list[list[str]]:
    """Without `expert`'s moves: a later search need not choose the same."""
    return [turn.split(" / ")[:2] for turn in turns]


@pytest.fixture(scope="module")
def player() -> NetworkPlayer:
    return NetworkPlayer(Weights.load(FIRST_RELEASE / "weights.npz"))


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("preset", [Preset.CLASSIC, Preset.SOUTHERN])
def test_the_weights_of_1_0_0_play_as_they_did(
    player: NetworkPlayer, preset: Preset, seats: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(network_player, "_HARD_TEMPERATURE", 5.0)  # As it was in 1.0.0.
    recorded = json.loads((FIRST_RELEASE / "moves.json").read_text())[f"{preset.name} {seats}"]
    assert unsearched(choices(player, preset, seats)) == unsearched(recorded)


@pytest.mark.parametrize("preset", [Preset.COUNTING, Preset.NORTHERN])
def test_they_also_finish_a_hand_under_rules_that_they_never_saw(
    player: NetworkPlayer, preset: Preset
) -> None:
    assert len(choices(player, preset, 3)) > 10


def test_a_run_that_1_0_0_began_carries_on(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(trainer, "CURVE_HANDS", 20)
    with np.load(FIRST_RELEASE / "weights.npz") as released:
        arrays = {
            f"{name}_{part}": (weights * (part == "weights")).astype(np.float32)
            for name, weights in released.items()
            for part in ("weights", "mean", "variance")
        }
    figures = (
        "cpu_seconds",
        "first_rate_2_seats",
        "first_rate_4_seats",
        "critic_loss",
        "entropy",
        "belief_loss",
    )
    progress = {"seed": 1, "curve": [{"step": 500, **dict.fromkeys(figures, 0.5)}]}
    np.savez(tmp_path / "checkpoint.npz", progress=np.array(json.dumps(progress)), **arrays)
    resumed = Trainer(tmp_path, seed=1, steps=501)
    assert all(map(np.array_equal, resumed.weights, Weights.load(FIRST_RELEASE / "weights.npz")))
    assert list(resumed.run()) == [501]
    assert Trainer(tmp_path, seed=1, steps=501).step == 501


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize(
    ("preset", "file"),
    [
        (Preset.CLASSIC, "weights.npz"),
        (Preset.SOUTHERN, "weights.npz"),
        (Preset.COUNTING, "house_weights.npz"),
        (Preset.NORTHERN, "house_weights.npz"),
    ],
)
def test_the_weights_of_1_1_0_play_as_they_did(preset: Preset, file: str, seats: int) -> None:
    player = NetworkPlayer(Weights.load(SECOND_RELEASE / file))
    recorded = json.loads((SECOND_RELEASE / "moves.json").read_text())[f"{preset.name} {seats}"]
    assert unsearched(choices(player, preset, seats)) == unsearched(recorded)
