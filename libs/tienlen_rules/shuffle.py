"""A shuffle that anyone can check, and that neither the server nor a seat can steer."""

from collections.abc import Sequence
from hashlib import sha256

from tienlen_rules.cards import DECK, Hand
from tienlen_rules.errors import ImpossiblePositionError
from tienlen_rules.options import hand_size

SECRET_BYTES = 32
MAX_ENTROPY_BYTES = 32


def commit(secret: bytes) -> bytes:
    """The commitment to publish before any seat gives its entropy.

    >>> commit(bytes(32)).hex()[:16]
    '66687aadf862bd77'
    """
    return sha256(secret).digest()


def deal(secret: bytes, entropy: Sequence[bytes]) -> tuple[Hand, ...]:
    """The hands that follow from the server's secret and one entropy for each seat.

    >>> [len(hand) for hand in deal(bytes(32), [b"", b"lucky"])]
    [17, 17]
    """
    size = hand_size(len(entropy))
    if len(secret) != SECRET_BYTES:
        raise ImpossiblePositionError(f"The secret has {SECRET_BYTES} bytes, not {len(secret)}.")
    for seat, given in enumerate(entropy):
        if len(given) > MAX_ENTROPY_BYTES:
            raise ImpossiblePositionError(
                f"Seat {seat}'s entropy has {len(given)} bytes; the most is {MAX_ENTROPY_BYTES}."
            )
    seed = sha256(secret + b"".join(bytes([len(given)]) + given for given in entropy)).digest()
    deck = sorted(DECK, key=lambda card: sha256(seed + bytes([card])).digest())
    return tuple(tuple(sorted(deck[seat * size :][:size])) for seat in range(len(entropy)))
