"""Building clients/android."""

import os
import subprocess
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
PROJECT = ROOT / "clients/android"
PLAYER_JAR = PROJECT / "sample/target/player.jar"
SHRUNK_JAR = PROJECT / "sample/target/player-shrunk.jar"
# The first build downloads Kotlin, and compiles every stub.
BUILD_SECONDS = 900
# These halve the processor time of a short-lived JVM.
JVM_OPTIONS = (PROJECT / ".mvn/jvm.config").read_text().split()


def maven(directory, *arguments, check=True):
    """Run Maven on the project in `directory`, and return the finished process."""
    options = " ".join([os.environ.get("MAVEN_OPTS", ""), *JVM_OPTIONS])
    done = subprocess.run(
        ["mvn", "--batch-mode", "--no-transfer-progress", *arguments],
        cwd=directory,
        env=os.environ | {"MAVEN_OPTS": options},
        capture_output=True,
        text=True,
        timeout=BUILD_SECONDS,
    )
    if check and done.returncode:
        raise RuntimeError(f"Maven failed:\n{done.stdout[-6000:]}{done.stderr}")
    return done


def build():
    """Install the library and build the sample, unless the sample is newer than every source."""
    patterns = ("pom.xml", "*/pom.xml", "*/src/**/*")
    sources = [path for pattern in patterns for path in PROJECT.glob(pattern)]
    return _make(PLAYER_JAR, [*sources, *(ROOT / "protos").rglob("*.proto")], PROJECT, "install")


def build_shrunk():
    """The sample after R8."""
    sample = PROJECT / "sample"
    return _make(SHRUNK_JAR, [build(), sample / "shrink.pro"], sample, "exec:java@shrink")


def _make(jar, sources, directory, goal):
    with FileLock(PROJECT / "target/build.lock"):
        if not jar.exists() or jar.stat().st_mtime < max(s.stat().st_mtime for s in sources):
            jar.unlink(missing_ok=True)
            maven(directory, goal)
    return jar
