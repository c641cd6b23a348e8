"""Certificates: TLS towards players, and mutual TLS between services.

Files are read once, at start-up, and checked here because gRPC would only log what is wrong.
"""

import ssl
from pathlib import Path
from typing import NamedTuple

import grpc

from tienlen_runtime.errors import StartupError
from tienlen_runtime.metrics import CERTIFICATE_EXPIRY
from tienlen_runtime.settings import ENV_PREFIX, ServiceSettings


class Identity(NamedTuple):
    """A private key and its certificate chain, in PEM."""

    key: bytes
    chain: bytes


def player_identity(settings: ServiceSettings) -> Identity | None:
    """What players are shown, or None for plain text."""
    return _identity("tls", settings.tls_certificate_file, settings.tls_key_file)


def player_credentials(settings: ServiceSettings) -> grpc.ServerCredentials | None:
    identity = player_identity(settings)
    return grpc.ssl_server_credentials([identity]) if identity else None


def mutual_server_credentials(settings: ServiceSettings) -> grpc.ServerCredentials | None:
    if (mutual := _mutual(settings)) is None:
        return None
    authorities, identity = mutual
    return grpc.ssl_server_credentials([identity], authorities, require_client_auth=True)


def mutual_client_credentials(settings: ServiceSettings) -> grpc.ChannelCredentials | None:
    if (mutual := _mutual(settings)) is None:
        return None
    authorities, identity = mutual
    return grpc.ssl_channel_credentials(authorities, identity.key, identity.chain)


def _mutual(settings: ServiceSettings) -> tuple[bytes, Identity] | None:
    files = (settings.mutual_tls_certificate_file, settings.mutual_tls_key_file)
    identity = _identity("mutual_tls", *files)
    if identity is None or settings.mutual_tls_ca_file is None:
        return None
    return _certificates("mutual_tls_ca_file", settings.mutual_tls_ca_file), identity


def _identity(prefix: str, certificate_file: Path | None, key_file: Path | None) -> Identity | None:
    if certificate_file is None or key_file is None:
        return None
    chain = _certificates(f"{prefix}_certificate_file", certificate_file)
    key = _read(f"{prefix}_key_file", key_file)
    try:
        # Given no password, OpenSSL would ask the terminal for one.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_file, key_file, "")
    except OSError:
        fault = f"{key_file} is not the unencrypted PEM key of {certificate_file}"
        raise _bad_file(f"{prefix}_key_file", fault) from None
    return Identity(key, chain)


def _certificates(setting: str, path: Path) -> bytes:
    from cryptography import x509  # It costs memory that a service with no TLS can save.

    pem = _read(setting, path)
    try:
        certificates = x509.load_pem_x509_certificates(pem)
    except ValueError:
        raise _bad_file(setting, f"{path} holds no PEM certificate") from None
    expiry = min(certificate.not_valid_after_utc for certificate in certificates)
    CERTIFICATE_EXPIRY.labels(setting).set(expiry.timestamp())
    return pem


def _read(setting: str, path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise _bad_file(setting, f"cannot read {path}: {error.strerror}") from None


def _bad_file(setting: str, fault: str) -> StartupError:
    return StartupError(f"{ENV_PREFIX}{setting.upper()}: {fault}")
