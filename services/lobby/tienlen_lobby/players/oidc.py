"""Checking ID tokens from the operator's OpenID Connect issuer."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx
import jwt

from tienlen_lobby.clock import MINUTE, Clock
from tienlen_lobby.dependency import Dependency
from tienlen_runtime.errors import ApiError

# Only signatures by a private key: with HMAC, the published key could sign.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)] + [
    "EdDSA"
]
_KEYS_TRUSTED_FOR = 10 * MINUTE
_SECONDS_BETWEEN_FETCHES = 1
_FETCH_SECONDS = 3
_CLOCK_LEEWAY_SECONDS = 60


def is_safe_url(url: str) -> bool:
    """Whether keys can be fetched from `url` with nobody able to swap them on the way."""
    parts = urlsplit(url)
    on_loopback = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return bool(parts.hostname) and parts.scheme in (
        ("https", "http") if on_loopback else ["https"]
    )


class Issuer:
    def __init__(self, url: str, audiences: Sequence[str], clock: Clock) -> None:
        self.url = url
        self._audiences = audiences
        self._clock = clock
        self._health = Dependency("oidc_issuer")
        self._keys: list[dict[str, Any]] = []
        self._fetched_at = 0
        self._last_try = float("-inf")
        self._fetching = asyncio.Lock()

    async def verify(self, token: str) -> dict[str, Any]:
        """The claims of a token that this issuer signed for us, and that is still good."""
        try:
            header = jwt.get_unverified_header(token)
            algorithm = header.get("alg")
            if algorithm not in _ALGORITHMS:
                raise _refused("its signing algorithm is not allowed")
            key = await self._key(header.get("kid"))
            if key.get("alg", algorithm) != algorithm:
                raise _refused("its signing algorithm is not its key's")
            claims: dict[str, Any] = jwt.decode(
                token,
                jwt.PyJWK(key, algorithm),
                [algorithm],
                audience=self._audiences,
                issuer=self.url,
                leeway=_CLOCK_LEEWAY_SECONDS,
                options={"require": ["iss", "sub", "aud", "exp"]},
            )
        except jwt.InvalidAudienceError:
            raise _refused("it is meant for another audience") from None
        except jwt.InvalidIssuerError:
            raise _refused("it is from another issuer") from None
        except jwt.ExpiredSignatureError:
            raise _refused("it has expired") from None
        except jwt.PyJWTError:
            raise _refused("it is malformed, or its signature is wrong") from None
        if not claims["sub"] or not claims["sub"].isprintable():
            raise _refused("its subject is not usable")
        return claims

    async def _key(self, key_id: str | None) -> dict[str, Any]:
        """An unknown key may be a new one, so the keys are fetched again before it is refused."""
        if self._is_stale() or self._find(key_id) is None:
            await self._fetch_since(time.monotonic())
        if (key := self._find(key_id)) is not None:
            return key  # While the issuer is down, the keys that it last published still do.
        if not self._health.up:
            raise ApiError("UNAVAILABLE", "The sign-in provider cannot be reached. Try again.")
        raise _refused("its key is not one of the issuer's")

    def _is_stale(self) -> bool:
        return self._clock.now() - self._fetched_at > _KEYS_TRUSTED_FOR

    def _find(self, key_id: str | None) -> dict[str, Any] | None:
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.get("kid") == key_id), None)

    async def _fetch_since(self, asked_at: float) -> None:
        """Fetches are shared and spaced, so that made-up key ids cannot flood the issuer."""
        async with self._fetching:
            if self._last_try >= asked_at:
                return
            await asyncio.sleep(self._last_try + _SECONDS_BETWEEN_FETCHES - time.monotonic())
            self._last_try = time.monotonic()
            try:
                self._keys = await self._download_keys()
            except (httpx.HTTPError, ValueError, KeyError, TypeError, AttributeError) as error:
                self._health.failed(repr(error))
            else:
                self._health.answered()
                self._fetched_at = self._clock.now()

    async def _download_keys(self) -> list[dict[str, Any]]:
        # Making a client loads the certificate store, which would block the loop.
        async with await asyncio.to_thread(httpx.AsyncClient, timeout=_FETCH_SECONDS) as http:
            reply = await http.get(f"{self.url.rstrip('/')}/.well-known/openid-configuration")
            discovery = reply.raise_for_status().json()
            if discovery["issuer"] != self.url or not is_safe_url(discovery["jwks_uri"]):
                raise ValueError("discovery names another issuer, or keys that are not on https")
            keys = (await http.get(discovery["jwks_uri"])).raise_for_status().json()["keys"]
            return [key for key in keys if key.get("use", "sig") == "sig"]


def _refused(why: str) -> ApiError:
    return ApiError("TOKEN_INVALID", f"That sign-in token was refused: {why}.")
