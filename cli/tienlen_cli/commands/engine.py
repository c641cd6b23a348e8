"""`tienlen engine`."""


def engine() -> None:
    """Run the rules engine alone, set by TIENLEN_* variables."""
    from tienlen_engine.server import main

    main()
