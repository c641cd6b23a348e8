"""Paging by key: a token holds the last row's sort key, so deep pages cost no more."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from tienlen_runtime.errors import ApiError

Item = TypeVar("Item")

_DEFAULT_SIZE = 20


class PagedRequest(Protocol):
    page_size: int
    page_token: str


class Page:
    """The page that a request asks for. Its key has a value of each of `key_types`."""

    def __init__(self, request: PagedRequest, max_size: int, *key_types: type) -> None:
        if request.page_size < 0:
            raise ApiError("INVALID_REQUEST", "`page_size` cannot be negative.")
        self._size = min(request.page_size or _DEFAULT_SIZE, max_size)
        self.limit = self._size + 1
        """How many rows to fetch. The extra one shows that there is another page."""
        self.after: Any = _decode(request.page_token, key_types) if request.page_token else None
        """The key to start after, or None for the first page."""

    def cut(
        self, rows: Sequence[Item], key: Callable[[Item], tuple[int | str, ...]]
    ) -> tuple[Sequence[Item], str]:
        """The rows to send, and the token for the next page."""
        if len(rows) <= self._size:
            return rows, ""
        text = json.dumps(key(rows[self._size - 1]), ensure_ascii=False)
        return rows[: self._size], base64.urlsafe_b64encode(text.encode()).decode()


def _decode(token: str, key_types: tuple[type, ...]) -> tuple[int | str, ...]:
    try:
        key = tuple(json.loads(base64.urlsafe_b64decode(token)))
        if tuple(map(type, key)) == key_types and all(map(_can_be_compared, key)):
            return key
    except (ValueError, TypeError, RecursionError):
        pass
    raise ApiError("INVALID_REQUEST", "`page_token` is not one that this call gave out.")


def _can_be_compared(value: int | str) -> bool:
    return b"\0" not in value.encode() if isinstance(value, str) else abs(value) < 2**62
