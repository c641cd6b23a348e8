"""What the client remembers between runs: who you are on each server, and your last choices."""

import json
import os
import re
import tempfile
import unicodedata
from pathlib import Path
from urllib.parse import quote

from tienlen_cli.failures import CommandError

PRIVATE_SERVER = "private"
_SESSIONS_KEPT = 5


def server_key(address: str, *, tls: bool) -> str:
    """One name for the ways in which people write one server's address."""
    address = address.strip().lower()
    if not re.search(r":\d+$", address):
        address += ":443" if tls else ":7400"
    return re.sub(r"^localhost:", "127.0.0.1:", address)


class Profile:
    """One player's folder. Its files are readable by their owner alone."""

    def __init__(self, home: Path, name: str) -> None:
        name = unicodedata.normalize("NFC", name.strip()).casefold()
        if not re.fullmatch(r"\w[\w .-]{0,39}", name):
            raise CommandError("--profile takes up to 40 letters, digits, spaces or dashes.")
        self._folder = home / "profiles" / name
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.private_server_dir = self._folder / "server"

    def sessions(self, server: str) -> list[str]:
        """Saved sessions, newest first.

        Different servers can take turns at one address, and a session is a guest's only way back,
        so one that is refused is kept for a while rather than replaced.
        """
        return self._read(_session_file(server)).split()

    def remember_session(self, server: str, session: str) -> None:
        kept = list(dict.fromkeys([session, *self.sessions(server)]))[:_SESSIONS_KEPT]
        self._write(_session_file(server), "\n".join(kept))

    def choices(self) -> dict[str, str]:
        """What was last chosen in the forms that open a table."""
        try:
            return {
                key: str(value) for key, value in json.loads(self._read("choices.json")).items()
            }
        except (ValueError, AttributeError):
            return {}

    def remember_choices(self, choices: dict[str, str]) -> None:
        self._write("choices.json", json.dumps(self.choices() | choices, indent=2))

    def _read(self, name: str) -> str:
        try:
            return (self._folder / name).read_text(encoding="utf-8-sig", errors="replace")
        except FileNotFoundError:
            return ""

    def _write(self, name: str, text: str) -> None:
        # A temporary file is made with mode 600, and the rename never leaves half a file.
        descriptor, draft = tempfile.mkstemp(dir=self._folder)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            print(text, file=file, flush=True)
            os.fsync(descriptor)
        Path(draft).replace(self._folder / name)


def _session_file(server: str) -> str:
    return f"{quote(server, safe='')}.session"
