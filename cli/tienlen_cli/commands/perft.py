"""`tienlen perft`."""

from typing import Annotated, Literal

import typer

from tienlen_cli.card_arguments import RULES_HELP, read_hand
from tienlen_cli.failures import CommandError


def perft(
    hands: Annotated[
        list[str],
        typer.Argument(metavar="HAND HAND...", help='Each seat\'s cards, such as "3S 10H 2D".'),
    ],
    depth: Annotated[int, typer.Option(min=0, metavar="N", help="How many moves to make.")],
    rules: Annotated[
        Literal["classic", "southern"], typer.Option(case_sensitive=False, help=RULES_HELP)
    ] = "classic",
) -> None:
    """Count the sequences of N moves from a first hand.

    A pass is a move, and a finished hand has none.
    """
    import tienlen_rules as game

    if not 2 <= len(hands) <= 4:
        raise CommandError(f"Give two to four hands, each in its own quotes, not {len(hands)}.")
    cuts_alone = game.Rules(cut_table=game.CutTable(rules))
    print(game.perft(game.GameState.start(map(read_hand, hands), cuts_alone), depth))
