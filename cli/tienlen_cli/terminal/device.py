"""Whether there is a terminal to draw on."""

import sys

from tienlen_cli.failures import CommandError


def require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise CommandError("it needs a terminal. For a script, use the Python SDK.")
