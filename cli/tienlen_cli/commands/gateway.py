"""`tienlen gateway`."""


def gateway() -> None:
    """Run the web gateway alone, set by TIENLEN_* variables."""
    from tienlen_gateway.server import main

    main()
