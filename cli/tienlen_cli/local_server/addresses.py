"""Free ports, and the addresses that other people can reach this machine by."""

import ipaddress
import socket
import struct
import sys
from contextlib import ExitStack, suppress

from tienlen_runtime.settings import HostPort

LOOPBACK = "127.0.0.1"
_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": LOOPBACK, "::": "::1"}
_VIRTUAL_INTERFACES = ("br-", "bridge", "cni", "docker", "podman", "veth", "virbr", "vmnet")
# The ioctl SIOCGIFADDR, and where the address lies in the `struct ifreq` that it fills.
_GET_ADDRESS = 0x8915 if sys.platform == "linux" else 0xC0206921
_ADDRESS_BYTES = slice(20, 24)


def free_ports(count: int, besides: set[int]) -> list[int]:
    """Distinct ports that are free on loopback now."""
    ports: list[int] = []
    with ExitStack() as held:
        while len(ports) < count:
            port = held.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1]
            if port not in besides:
                ports.append(port)
    return ports


def is_wildcard(host: str) -> bool:
    return host in _LOOPBACK_FOR_WILDCARD


def from_this_machine(listening: HostPort) -> HostPort:
    """Where to connect to reach something that listens here."""
    return listening._replace(host=_LOOPBACK_FOR_WILDCARD.get(listening.host, listening.host))


def network_hosts() -> list[str]:
    """This machine's IPv4 addresses on its networks, home networks first. Nothing is sent."""
    found = map(ipaddress.IPv4Address, dict.fromkeys(_interface_hosts()))
    usable = [host for host in found if not (host.is_loopback or host.is_link_local)]
    return [str(host) for host in sorted(usable, key=lambda host: not host.is_private)]


def _interface_hosts() -> list[str]:
    if sys.platform == "win32":  # It answers for its own name from its interfaces.
        return socket.gethostbyname_ex(socket.gethostname())[2]
    import fcntl

    hosts = []
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            if not name.startswith(_VIRTUAL_INTERFACES):
                with suppress(OSError):  # It has no address.
                    reply = fcntl.ioctl(handle, _GET_ADDRESS, struct.pack("256s", name.encode()))
                    hosts.append(socket.inet_ntoa(reply[_ADDRESS_BYTES]))
    return hosts
