"""A real kube-apiserver and etcd on loopback. With no controllers, it only admits or refuses."""

import secrets
import subprocess
import time
from contextlib import ExitStack

import yaml

from tests.deploy.manifests import program
from tests.runtime.certificates import Authority
from tests.support.processes import START_SECONDS, free_port


class ApiServer(ExitStack):
    def __init__(self, directory):
        super().__init__()
        self._directory = directory
        self._port = free_port()
        self._token = secrets.token_hex(16)

    def start(self):
        for name, text in Authority().issue().items():
            (self._directory / name).write_text(text)
        (self._directory / "tokens.csv").write_text(f"{self._token},admin,1,system:masters\n")
        clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self._serve(
            "etcd",
            data_dir="etcd",
            listen_client_urls=clients,
            advertise_client_urls=clients,
            listen_peer_urls=peers,
            initial_advertise_peer_urls=peers,
            initial_cluster=f"default={peers}",
        )
        server = self._serve(
            "kube-apiserver",
            etcd_servers=clients,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            # The reconciler would refuse to publish a loopback address.
            endpoint_reconciler_type="none",
            service_cluster_ip_range="127.96.0.0/24",
            secure_port=self._port,
            tls_cert_file="tls.crt",
            tls_private_key_file="tls.key",
            token_auth_file="tokens.csv",
            authorization_mode="RBAC",
            service_account_issuer=f"https://127.0.0.1:{self._port}",
            service_account_key_file="tls.crt",
            service_account_signing_key_file="tls.key",
        )
        deadline = time.monotonic() + START_SECONDS
        while self._kubectl("get", "--raw=/readyz").returncode:
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((self._directory / "kube-apiserver.log").read_text()[-3000:])
            time.sleep(0.5)

    def apply(self, objects, *options):
        text = yaml.safe_dump_all(objects)
        return self._kubectl("apply", "--warnings-as-errors", *options, "--filename=-", input=text)

    def _kubectl(self, *arguments, **options):
        server = (f"--server=https://127.0.0.1:{self._port}", "--certificate-authority=ca.crt")
        return subprocess.run(
            [program("kubectl"), *server, f"--token={self._token}", *arguments],
            cwd=self._directory,
            # No kubeconfig of the developer's is in reach, and so no real cluster.
            env={"HOME": str(self._directory)},
            capture_output=True,
            text=True,
            **options,
        )

    def _serve(self, name, **flags):
        arguments = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
        with (self._directory / f"{name}.log").open("wb") as log:
            process = subprocess.Popen(
                [program(name), *arguments], cwd=self._directory, env={}, stdout=log, stderr=log
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process
