"""`tienlen lobby`."""


def lobby() -> None:
    """Run the lobby alone, set by TIENLEN_* variables."""
    from tienlen_lobby.server import main

    main()
