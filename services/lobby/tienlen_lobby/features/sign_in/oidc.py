"""Checking ID tokens from one OpenID Connect issuer."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import httpx
import jwt

from tienlen_lobby.clock import Clock
from tienlen_lobby.dependency import Dependency
from tienlen_lobby.features.sign_in.claims import (
    Claims,
    check_kind,
    check_party,
    check_subject,
    refused,
    text_of,
)
from tienlen_lobby.features.sign_in.issuer_documents import FAULTS, IssuerDocuments
from tienlen_lobby.oidc_providers import ProviderSettings
from tienlen_lobby.times import MINUTE
from tienlen_lobby.urls import is_safe_url
from tienlen_runtime.errors import ApiError
from tienlen_runtime.logs import log

OTHER_SPELLINGS = {"https://accounts.google.com": "accounts.google.com"}
"""The issuers whose tokens may spell their name in a second way."""

# Only signatures by a private key: with HMAC, the published key could sign.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)] + [
    "EdDSA"
]
_KEYS_TRUSTED_FOR = 10 * MINUTE
_SECONDS_BETWEEN_FETCHES = 1
_FETCH_SECONDS = 6
_CLOCK_LEEWAY_SECONDS = 60
_WRONG_ADDRESS_STATUSES = (301, 308, 400, 404, 410)
_CHARACTERS_QUOTED = 200


class _Misconfigured(Exception):
    """The issuer answers, but not as the settings say that it should. Waiting will not help."""


class Endpoints(NamedTuple):
    """Those of the code flow. Both are empty until discovery has given two on https."""

    authorization: str = ""
    token: str = ""


class Issuer:
    def __init__(self, settings: ProviderSettings, clock: Clock) -> None:
        self.settings = settings
        self.url = settings.issuer
        self.endpoints = Endpoints()
        self.health = Dependency("oidc_issuer", issuer=self.url)
        self.documents = IssuerDocuments()
        self._audiences = settings.client_ids
        self._clock = clock
        self._mistake = ""
        self._keys: list[dict[str, Any]] = []
        self._fetched_at = 0
        self._last_try = float("-inf")
        self._fetching = asyncio.Lock()

    @property
    def was_reached(self) -> bool:
        return bool(self._keys)

    @property
    def web_client_id(self) -> str:
        """Empty too if the issuer has turned out to have no code flow."""
        return "" if self.was_reached and not all(self.endpoints) else self.settings.web_client_id

    async def check(self) -> None:
        """Fetch the keys, and log what came of it."""
        await self._fetch_since(time.monotonic())
        if self.health.up and not self._mistake:
            for_pages = bool(self.web_client_id)
            log.info(
                "sign-in provider found", issuer=self.url, keys=len(self._keys), for_pages=for_pages
            )

    async def verify(self, token: str) -> Claims:
        """The claims of an ID token that this issuer signed for us, and that is still good."""
        try:
            header = jwt.get_unverified_header(token)
            algorithm = header.get("alg")
            if algorithm not in _ALGORITHMS:
                raise refused("its signing algorithm is not allowed")
            key = await self._key(header.get("kid"))
            if key.get("alg", algorithm) != algorithm:
                raise refused("its signing algorithm is not its key's")
            claims: Claims = jwt.decode(
                token,
                jwt.PyJWK(key, algorithm),
                [algorithm],
                audience=self._audiences,
                issuer=[self.url, OTHER_SPELLINGS.get(self.url, self.url)],
                leeway=_CLOCK_LEEWAY_SECONDS,
                options={"require": ["iss", "sub", "aud", "exp"]},
            )
        except jwt.InvalidAudienceError:
            raise refused("it is meant for another audience") from None
        except jwt.InvalidIssuerError:
            raise refused("it is from another issuer") from None
        except jwt.ExpiredSignatureError:
            raise refused("it has expired") from None
        except jwt.PyJWTError:
            raise refused("it is malformed, or its signature is wrong") from None
        check_kind(header, claims)
        check_party(claims, self._audiences)
        check_subject(claims)
        return claims

    async def _key(self, key_id: str | None) -> dict[str, Any]:
        """An unknown key may be a new one, so the keys are fetched again before it is refused."""
        # In an outage one sign-in at a time tries the issuer. Those with a known key do not queue.
        being_retried = self._fetching.locked() and not self.health.up
        if self._find(key_id) is None or (self._is_stale() and not being_retried):
            await self._fetch_since(
                time.monotonic(), unless=lambda: bool(self._find(key_id)) and not self._is_stale()
            )
        if (key := self._find(key_id)) is not None:
            return key  # While the issuer is down, the keys that it last published still do.
        if self._mistake:
            raise not_set_up(self._mistake)
        if not self.health.up:
            raise unreachable()
        raise refused("its key is not one of the issuer's")

    def _is_stale(self) -> bool:
        return self._clock.now() - self._fetched_at > _KEYS_TRUSTED_FOR

    def _find(self, key_id: str | None) -> dict[str, Any] | None:
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.get("kid") == key_id), None)

    async def _fetch_since(
        self, asked_at: float, unless: Callable[[], bool] = lambda: False
    ) -> None:
        """Fetches are shared and spaced, so that made-up key ids cannot flood the issuer.

        `unless` says whether a fetch that was already under way has brought what is needed.
        """
        async with self._fetching:
            if self._last_try >= asked_at or unless():
                return
            await asyncio.sleep(self._last_try + _SECONDS_BETWEEN_FETCHES - time.monotonic())
            self._last_try = time.monotonic()
            try:
                async with asyncio.timeout(_FETCH_SECONDS):
                    key_set = await self.documents.get(await self._discover_keys_url())
                self._keys = await asyncio.to_thread(_signing_keys, key_set)
            except _Misconfigured as error:
                self.health.answered()
                if str(error) != self._mistake:
                    self._mistake = str(error)
                    log.warning(
                        "sign-in provider cannot be used", issuer=self.url, cause=self._mistake
                    )
            except FAULTS as error:
                self._mistake = ""
                self.health.failed(repr(error))
            else:
                self._mistake = ""
                self.health.answered()
                self._fetched_at = self._clock.now()

    async def _discover_keys_url(self) -> str:
        url = f"{self.url.rstrip('/')}/.well-known/openid-configuration"
        try:
            discovery = await self.documents.get(url)
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            # At an address that has worked, it is more likely a proxy with nothing behind it.
            if status in _WRONG_ADDRESS_STATUSES and not self._keys:
                raise _Misconfigured(f"the request for discovery gets HTTP {status}") from None
            raise
        issuer, keys_url = text_of(discovery, "issuer"), text_of(discovery, "jwks_uri")
        if not issuer or not keys_url:
            raise ValueError("discovery gives no issuer, or no keys")
        if issuer != self.url:
            advice = ", so name one tenant" if "{tenantid}" in issuer else ""
            quoted = json.dumps(issuer[:_CHARACTERS_QUOTED])
            raise _Misconfigured(f"discovery calls the issuer {quoted}{advice}")
        if not is_safe_url(keys_url):
            raise _Misconfigured("discovery names keys that are not on https")
        urls = [text_of(discovery, f"{name}_endpoint") for name in Endpoints._fields]
        self.endpoints = Endpoints(*urls) if all(map(is_safe_url, urls)) else Endpoints()
        return keys_url


def unreachable() -> ApiError:
    return ApiError("UNAVAILABLE", "The sign-in provider cannot be reached. Try again.")


def not_set_up(cause: str) -> ApiError:
    message = f"This server's sign-in provider is not set up correctly: {cause}."
    return ApiError("SIGN_IN_METHOD_DISABLED", message)


def _signing_keys(key_set: dict[str, Any]) -> list[dict[str, Any]]:
    """A set with none is a fault at the issuer, and must not replace the keys that we have."""
    published = key_set.get("keys")
    keys = list(filter(_can_verify, published)) if isinstance(published, list) else []
    if not keys:
        raise ValueError("the key set holds no key that can check a signature")
    return keys


def _can_verify(key: object) -> bool:
    if not isinstance(key, dict) or key.get("use", "sig") != "sig":
        return False
    try:
        return jwt.PyJWK(key).algorithm_name in _ALGORITHMS
    except (jwt.PyJWTError, KeyError, TypeError):
        return False
