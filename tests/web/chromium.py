"""Starting the Chromium that is on PATH."""

import shutil

# Resolves to loopback, but to the browser it is plain HTTP to another host, as on a home network.
INSECURE_HOST = "tienlen.test"

_ARGUMENTS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


async def launch(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        raise RuntimeError("These tests need `chromium` on PATH.")
    # People have the back/forward cache on; Playwright would turn it off.
    return await playwright.chromium.launch(
        executable_path=path, args=_ARGUMENTS, ignore_default_args=["--disable-back-forward-cache"]
    )
