"""The cluster's DNS, on loopback: it answers for A records, which is all that gRPC needs."""

import socket
import struct
import threading
from socketserver import UDPServer

_HEADER_BYTES = 12
_TYPE_A = 1
_ANSWER, _NO_SUCH_NAME = 0x8180, 0x8183
# The question's name by reference, type A, class IN, no caching, and four bytes to follow.
_RECORD = struct.pack(">HHHIH", 0xC000 | _HEADER_BYTES, _TYPE_A, 1, 0, 4)


class Dns(UDPServer):
    """`resolve(name)` gives a name's addresses. Use it as a context manager."""

    def __init__(self, resolve):
        super().__init__(("127.0.0.1", 0), None)
        self._resolve = resolve

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def target(self, host_port):
        """The gRPC target that looks `host_port` up here."""
        return f"dns://127.0.0.1:{self.server_address[1]}/{host_port}"

    def finish_request(self, request, client_address):
        query, labels, at = request[0], [], _HEADER_BYTES
        while length := query[at]:
            labels.append(query[at + 1 : at + 1 + length].decode())
            at += 1 + length
        addresses = self._resolve(".".join(labels).lower())
        wanted = addresses if int.from_bytes(query[at + 1 : at + 3]) == _TYPE_A else []
        counts = struct.pack(">5H", _ANSWER if addresses else _NO_SUCH_NAME, 1, len(wanted), 0, 0)
        records = b"".join(_RECORD + socket.inet_aton(address) for address in wanted)
        reply = query[:2] + counts + query[_HEADER_BYTES : at + 5] + records
        self.socket.sendto(reply, client_address)
