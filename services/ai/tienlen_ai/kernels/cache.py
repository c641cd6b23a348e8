"""Where compiled kernels are kept.

Numba's own cache falls short in two ways. It notices a change to a function's file but not to the
kernels that the function calls, which are linked into it. And it ignores a directory that it cannot
write to, such as one filled while a read-only image was built.
"""

import functools
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import caching

_ROOT = Path(__file__).parents[1]
_KERNEL_IMPORT = re.compile(rb"^from tienlen_ai\.((?:kernels|training)\.\w+) import", re.MULTILINE)


@functools.cache
def _digest(path: Path) -> bytes:
    """A hash of a module and of every kernel module that it depends on."""
    source = path.read_bytes()
    imported = [name.decode().replace(".", "/") + ".py" for name in _KERNEL_IMPORT.findall(source)]
    return hashlib.sha256(source + b"".join(_digest(_ROOT / name) for name in imported)).digest()


class _DeepStamp:
    _py_file: str

    def get_source_stamp(self) -> bytes:
        return _digest(Path(self._py_file))

    def get_disambiguator(self) -> str:
        # The default, a line number, would leave a dead file behind after each edit.
        return "kernel"


class _Shipped(caching.InTreeCacheLocator):
    def ensure_cache_path(self) -> None:
        """This one is only read, so it need not exist or be writable."""


def _cache_in(*places: type) -> Any:
    locators = [type(place.__name__, (_DeepStamp, place), {}) for place in places]
    implementation = type("Impl", (caching.CompileResultCacheImpl,), {"_locator_classes": locators})
    return type("Cache", (caching.Cache,), {"_impl_class": implementation})


_ShippedCache = _cache_in(_Shipped)
_WritableCache = _cache_in(
    caching.UserProvidedCacheLocator, caching.InTreeCacheLocator, caching.UserWideCacheLocator
)


class KernelCache(caching.NullCache):
    """Reads from beside the source, and also uses the first of Numba's places that is writable."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._shipped = _ShippedCache(function)
        self._writable: Any = caching.NullCache()
        with suppress(RuntimeError):  # Nowhere is writable, so each start compiles.
            self._writable = _WritableCache(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        found = self._writable.load_overload(sig, target_context)
        return found or self._shipped.load_overload(sig, target_context)

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(OSError):  # A full disk costs only the next start's time.
            self._writable.save_overload(sig, cres)
