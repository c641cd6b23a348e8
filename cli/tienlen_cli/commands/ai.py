"""`tienlen ai`."""


def ai() -> None:
    """Run the computer player alone, set by TIENLEN_* variables."""
    from tienlen_ai.server import main

    main()
