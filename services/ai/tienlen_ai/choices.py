"""The legal plays that differ in more than the suits of their lower cards."""

from tienlen_rules import PASS, Play, SeatView


def distinct_plays(view: SeatView) -> list[Play]:
    """For each shape, size and top card, the legal play that uses the lowest suits."""
    plays = sorted((move for move in view.legal_moves() if move is not PASS), key=lambda p: p.mask)
    distinct: dict[object, Play] = {}
    for play in plays:
        distinct.setdefault((play.shape, len(play), play.top), play)
    return list(distinct.values())
