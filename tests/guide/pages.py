"""Reads examples out of the docs, and runs them."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_HEADING_OR_BLOCK = re.compile(r"^#+ ([^\n]+)|^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page, heading, language):
    """The code blocks in one language directly under a heading."""
    current, found = None, []
    for title, tag, code in _HEADING_OR_BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")):
        current = title or current
        if (current, tag) == (heading, language):
            found.append(code)
    return found


def on_ports(text, *, lobby=None, gateway=None):
    """Put a test's ports in place of the default ones. Nothing else in an example is changed."""
    ports = {"7400": lobby, "8080": gateway}
    # An example that reached a default port might play on somebody's real server.
    return re.sub(r"\b(7400|8080)\b", lambda default: f"{ports[default[0]]:d}", text)


def run(command, directory):
    """Run it as a reader would, and return what it printed."""
    done = subprocess.run(
        command,
        cwd=directory,
        env=os.environ | {"TIENLEN": str(ROOT), "no_proxy": _no_proxy()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_bash(script, directory):
    return run(["bash", "-euo", "pipefail", "-c", script], directory)


def _no_proxy():
    return ",".join(filter(None, [os.environ.get("no_proxy"), "localhost", "127.0.0.1"]))
