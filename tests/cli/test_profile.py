from pathlib import Path

import pytest

from tienlen_cli.failures import CommandError
from tienlen_cli.terminal.profile import Profile, server_key


def test_sessions_are_kept_by_profile_and_server_for_the_owner_alone(tmp_path: Path) -> None:
    Profile(tmp_path, "Đức").remember_session("a:1", "first")
    Profile(tmp_path, " đức").remember_session("a:1", "second")
    assert Profile(tmp_path, "Đức").sessions("a:1") == ["second", "first"]
    assert Profile(tmp_path, "Đức").sessions("a:2") == []
    assert Profile(tmp_path, "An").sessions("a:1") == []
    (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("address", ["localhost", " LOCALHOST:7400 ", "127.0.0.1"])
def test_one_server_has_one_key_however_it_is_written(address: str) -> None:
    assert server_key(address, tls=False) == "127.0.0.1:7400"


@pytest.mark.parametrize("name", ["", "..", "a/b", "x" * 41])
def test_a_profile_name_cannot_leave_the_folder(name: str, tmp_path: Path) -> None:
    with pytest.raises(CommandError, match="--profile"):
        Profile(tmp_path, name)


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff{"])
def test_damaged_choices_are_forgotten(damage: bytes, tmp_path: Path) -> None:
    profile = Profile(tmp_path, "an")
    profile.remember_choices({"seats": "2"})
    next(tmp_path.rglob("choices.json")).write_bytes(damage)
    profile.remember_choices({"rules": "Classic"})
    assert profile.choices() == {"rules": "Classic"}
