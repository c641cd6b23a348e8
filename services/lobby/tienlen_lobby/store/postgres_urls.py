"""The PostgreSQL URLs that providers hand out, as asyncpg takes them."""

import os
import re
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

SCHEME = re.compile(r"(jdbc:)?postgres(ql)?(\+\w+)?://", re.IGNORECASE)

# Options of other drivers. asyncpg would send them to the server, which would refuse them.
_FOREIGN_OPTIONS = {
    "channel_binding",
    "connect_timeout",
    "connection_limit",
    "gssencmode",
    "pgbouncer",
    "pool_timeout",
    "schema",
    "supa",
}


def connect_arguments(url: str) -> dict[str, Any]:
    """Translate a libpq, JDBC or SQLAlchemy URL for asyncpg."""
    address, _, query = SCHEME.sub("postgresql://", url, count=1).partition("?")
    options = {name: value for name, value in parse_qsl(query) if name not in _FOREIGN_OPTIONS}
    if (flag := options.pop("ssl", None)) is not None:
        options.setdefault("sslmode", {"true": "require", "false": "disable"}.get(flag, flag))
    arguments: dict[str, Any] = {}
    if _trusts_the_system(options):
        arguments["ssl"] = context = ssl.create_default_context()
        if "sslcert" in options:
            context.load_cert_chain(options["sslcert"], options.get("sslkey"))
    arguments["dsn"] = f"{address}?{urlencode(options, quote_via=quote)}"
    return arguments


def _trusts_the_system(options: dict[str, str]) -> bool:
    """Whether to verify the server by the system's authorities, which asyncpg never does itself."""
    root = options.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    if root is None and options.get("sslmode") == "verify-full":
        return not Path("~/.postgresql/root.crt").expanduser().exists()
    return root == "system"
