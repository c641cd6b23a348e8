"""The fixed opponents that the levels are measured against. Changing one voids the results."""

from random import Random

from tienlen_rules import PASS, Move, SeatView


def random_move(view: SeatView, seed: int) -> Move:
    """Uniform over the legal moves, the pass included."""
    return Random(seed).choice(view.legal_moves())


def greedy_move(view: SeatView, seed: int) -> Move:
    """Leads the longest play with its lowest card, answers as low as it can, and never holds back.

    Comparing masks compares the plays' cards from the top down.
    """
    plays = [move for move in view.legal_moves() if move is not PASS]
    if view.public.to_beat is None:
        leads = (play for play in plays if play.cards[0] == view.hand[0])
        return min(leads, key=lambda play: (-len(play), play.mask))
    return min(plays, key=lambda play: play.mask) if plays else PASS
