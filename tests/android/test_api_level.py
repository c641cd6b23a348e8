"""The build is what keeps the library within Android 7.0."""

import shutil

import pytest

from tests.android.maven import BUILD_SECONDS, PROJECT, maven

pytestmark = [pytest.mark.system, pytest.mark.timeout(BUILD_SECONDS)]

# Optional arrived in API 24, and Instant in API 26.
SOURCE = """
class Probe {
    Object allowed() { return java.util.Optional.empty(); }
    Object tooNew() { return java.time.Instant.now(); }
}
"""


def test_the_library_does_not_build_with_a_call_that_api_24_lacks(tmp_path):
    sources = tmp_path / "library/src/main/kotlin"
    sources.mkdir(parents=True)
    (sources / "Probe.java").write_text(SOURCE)
    for pom in ("pom.xml", "library/pom.xml"):
        shutil.copy(PROJECT / pom, tmp_path / pom)

    done = maven(tmp_path / "library", "package", "-Dprotobuf.skip", check=False)

    assert done.returncode != 0
    assert "Undefined reference: java.time.Instant" in done.stdout
    assert "java.util.Optional" not in done.stdout
