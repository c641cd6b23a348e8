"""Where `tienlen` keeps what it remembers."""

from pathlib import Path


def data_home() -> Path:
    """The user's own folder for it, such as ~/.local/share/tienlen."""
    from platformdirs import user_data_path

    return user_data_path("tienlen", appauthor=False)
