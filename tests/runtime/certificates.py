"""Real certificates, from an authority made on the spot."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Authority:
    def __init__(self, name="services"):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = x509.Name.from_rfc4514_string(f"CN={name}")
        signs = x509.KeyUsage(*[False] * 5, True, True, False, False)
        self.pem = self._sign(self._name, self._key, 365, x509.BasicConstraints(True, None), signs)

    def issue(self, host=None, days=30):
        """A Secret's contents, as cert-manager writes them: for `host`, or else for 127.0.0.1."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.DNSName(host) if host else x509.IPAddress(ip_address("127.0.0.1"))
        subject = x509.Name.from_rfc4514_string("CN=tienlen")
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        return {
            "tls.crt": self._sign(subject, key, days, x509.SubjectAlternativeName([name])),
            "tls.key": private.decode(),
            "ca.crt": self.pem,
        }

    def _sign(self, subject, key, days, *extensions):
        now = datetime.now(UTC)
        life = (now - timedelta(days=7), now + timedelta(days=days))
        builder = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(), *life
        )
        for extension in (
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
            *extensions,
        ):
            builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
        return builder.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM).decode()


def player_tls(directory, secret):
    """Write a Secret out, and give the settings that show it to players."""
    return _write(directory, "tls", secret, certificate="tls.crt", key="tls.key")


def mutual_tls(directory, secret):
    """Write a Secret out, and give the settings that show it to other services."""
    return _write(
        directory, "mutual_tls", secret, certificate="tls.crt", key="tls.key", ca="ca.crt"
    )


def _write(directory, prefix, secret, **keys):
    settings = {f"{prefix}_{part}_file": directory / f"{prefix}-{keys[part]}" for part in keys}
    for path, key in zip(settings.values(), keys.values(), strict=True):
        path.write_text(secret[key])
    return settings
