"""Which failures are foreseen, and the one line that each is reported with."""

import sys

import typer

from tienlen_cli.plain_text import plain


class CommandError(Exception):
    """A command cannot do what was asked. The message is one line, for whoever ran it."""


class UsageError(typer.TyperException):
    """The command line itself is wrong."""

    exit_code = 2


# Named rather than imported, because importing them loads gRPC. An error can only be of a
# class whose module is loaded already.
_FORESEEN = (
    ("tienlen", "TienlenError"),
    ("tienlen_rules", "RulesError"),
    ("tienlen_runtime.errors", "ApiError"),
    ("tienlen_runtime.errors", "StartupError"),
    ("tienlen_wire", "WireError"),
)


def explain(error: Exception) -> str | None:
    """One printable line for a foreseen failure. None for a bug, which deserves its traceback."""
    loaded = [getattr(sys.modules.get(module), name, CommandError) for module, name in _FORESEEN]
    if isinstance(error, typer.TyperException):
        complaint = error.format_message().replace("Value error, ", "")  # Pydantic's prefix.
        sentence = f"{complaint.rstrip('.')} (see --help)"
    elif isinstance(error, OSError) and error.strerror:
        sentence = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, typer.Abort):
        sentence = "stopped before anything was done"
    elif isinstance(error, (CommandError, *loaded)):
        sentence = str(error)
    else:
        return None
    return plain(" ".join(sentence.split()))
