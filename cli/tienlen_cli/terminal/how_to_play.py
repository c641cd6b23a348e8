"""The page behind `?`."""

from textual.content import Content

from tienlen_cli.terminal.dialogs import Page

_KEYS = (
    ("3…9 t j q k a 2", "pick a card of that rank; again for the next one"),
    ("← → Space, click", "move along your hand, and pick or put back a card"),
    ("Tab, Shift+Tab", "step through every play that you can make"),
    ("Backspace", "put all your cards back"),
    ("Enter, p, h", "play, pass, ask for a hint"),
    ("e, r, Esc", "say something, resign the hand, leave the table"),
    ("y, n", "accept or decline a challenge"),
    ("Ctrl+Q", "quit; you come back to the same table"),
)
_GAME = (
    "Be the first to play all your cards.\nFrom low to high: 3 4 … K A 2, and ♠ ♣ ♦ ♥.\nLead a "
    "single, pair, triple or quad, a run of three or more, or three or more consecutive pairs; "
    "a two is never in a run. Answer with the same shape and a higher top card, or pass and sit "
    "out the trick. A quad or three consecutive pairs is a bomb, and cuts a two."
)


def how_to_play(rules_here: str = "") -> Page:
    lines = [Content(_GAME), Content()]
    lines += (Content.assemble((f"{keys:<18}", "bold $accent"), does) for keys, does in _KEYS)
    if rules_here:
        lines += (Content(), Content.assemble(("Rules at this table. ", "bold"), rules_here))
    return Page("How to play", Content("\n").join(lines))
