"""Independent random streams from one seed."""

import hashlib


def derive_seed(*path: object) -> int:
    """63 bits that depend on every part of `path`, and on nothing else."""
    return int.from_bytes(hashlib.sha256(repr(path).encode()).digest()[:8]) >> 1
