"""The short codes of private tables."""

import secrets
import unicodedata

# Without 0, O, 1, I and L, which are misread for each other: 887 million codes.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))


def read_code(typed: str) -> str:
    """A code as people type or paste it, in the form that is stored.

    >>> read_code(" k7m–2px ")
    'K7M2PX'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()
