"""`tienlen review`."""

from typing import Annotated

import typer

from tienlen_cli.failures import CommandError


def review(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="The hand as JSON, or - for standard input.")
    ],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Whose play, from 0. [default: the one person's]"),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Picks the deals that the coach imagines.")
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Have the coach grade one seat's moves in an exported hand. It needs no server.

    Each move is judged from what the seat could see at the time. Forced moves are left out, and
    so are those that a computer or a timeout made.
    """
    import json

    from rich.console import Console
    from rich.progress import track

    from tienlen_ai.levels import MAX_HAND
    from tienlen_cli import review_report
    from tienlen_cli.exports import open_verified
    from tienlen_runtime.own_moves import own_moves

    hand, positions = open_verified(file)
    seats = range(len(hand.record.hands))
    if seat is None:
        people = [each for each in seats if own_moves(hand.record, each)]
        if len(people) != 1:
            raise CommandError(f"Say whose play to review: {review_report.seat_choices(hand)}.")
        seat = people[0]
    if seat not in seats:
        raise CommandError(f"There is no seat {seat}. Use {review_report.seat_choices(hand)}.")
    if (most := max(positions[0].public.counts)) > MAX_HAND:
        raise CommandError(f"A seat was given {most} cards. The coach takes at most {MAX_HAND}.")

    console = Console(stderr=True)
    with console.status("Loading the coach, which takes a minute the first time"):
        from tienlen_ai.coach.review import finish, review_move
    history, verdicts = positions[-1].public.history, []
    indexes, quiet = own_moves(hand.record, seat), not console.is_terminal
    for index in track(indexes, "Reviewing", console=console, transient=True, disable=quiet):
        view = positions[index].view(seat)
        if verdict := finish(review_move(view, history[index].move, seed)):
            verdicts.append(verdict)
    if as_json:
        print(json.dumps({"seat": seat, "moves": list(map(review_report.as_json, verdicts))}))
    else:
        print(*review_report.report(hand, seat, verdicts), sep="\n")
