"""The file that makes a match resumable: one JSON line for the match, then one for each deal."""

import json
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tienlen_ai.arena.match import DealResult, Match
from tienlen_ai.arena.players import ArenaError

_RESULT = TypeAdapter(DealResult)


def open_journal(path: Path, match: Match) -> list[DealResult]:
    """The deals played so far. Starts the file if it is new, and drops a half-written last line."""
    header = _line(match)
    content = path.read_bytes() if path.exists() else b""
    if not content:
        path.write_bytes(header)
        return []
    if not content.startswith(header):
        raise ArenaError(f"{path} is not a journal of these players, seats, rules and seed.")
    *lines, torn = content[len(header) :].split(b"\n")
    try:
        results = [_RESULT.validate_json(line) for line in lines]
    except ValidationError:
        raise ArenaError(f"{path} is damaged: a line is not the result of a deal.") from None
    if any(not len(result.places) == len(result.points) == match.seats for result in results):
        raise ArenaError(f"{path} is damaged: a deal lacks some of its games.")
    if torn:
        with path.open("r+b") as file:
            file.truncate(len(content) - len(torn))
    return results


def append(path: Path, result: DealResult) -> None:
    with path.open("ab") as file:
        file.write(_line(result))


def _line(entry: Match | DealResult) -> bytes:
    return json.dumps(asdict(entry), separators=(",", ":")).encode() + b"\n"
