"""In place of the image: this checkout's `tienlen` command, run by a user who is not root."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.deploy.manifests import ROOT


class Image:
    def __init__(self, security_context, scratch):
        self._as_user = []
        if os.geteuid() == 0:
            uid, gid = security_context["runAsUser"], security_context["runAsGroup"]
            # Popen's own `user` would fork, which can hang once gRPC has started.
            self._as_user = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups"]
        [entrypoint] = re.findall(r"^ENTRYPOINT (.+)", (ROOT / "Dockerfile").read_text(), re.M)
        [command] = json.loads(entrypoint)
        self._script = Path(sysconfig.get_path("scripts"), command)
        packages = Path(sysconfig.get_path("purelib"))
        editable = [path.read_text().splitlines() for path in packages.glob("*tienlen*.pth")]
        self._paths = [packages, *{Path(line) for lines in editable for line in lines}]
        # Root's own Python, or the checkout, may lie in a home folder that is closed to others.
        system_python = f"/usr/bin/python{sysconfig.get_python_version()}"
        self._python = sys.executable if self._may("-x", sys.executable) else system_python
        if not self._may("-r", self._script):
            self._script = shutil.copy(self._script, scratch)
            self._paths = [
                shutil.copytree(path, scratch / f"python-{number}")
                for number, path in enumerate(self._paths)
            ]

    def start(self, arguments, environment, log_path):
        """Like a container, it inherits no variable and has no home or writable folder."""
        ours = {"PYTHONPATH": os.pathsep.join(map(str, self._paths)), "HOME": "/nonexistent"}
        with log_path.open("ab") as log:
            return subprocess.Popen(
                [*self._as_user, self._python, self._script, *arguments],
                env=ours | environment,
                cwd="/",
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )

    def _may(self, access, path):
        return subprocess.run([*self._as_user, "test", access, path]).returncode == 0
