"""Reads the vector files; README.md gives their format."""

import json
from pathlib import Path
from typing import Any, TypeAlias

Vector: TypeAlias = dict[str, Any]


def load(name: str) -> list[Vector]:
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines, f"{name}.jsonl is empty"
    return [json.loads(line) for line in lines]
