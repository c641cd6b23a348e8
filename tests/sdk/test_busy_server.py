import time

import tienlen
from tienlen.v1 import account_service_pb2 as accounts
from tienlen_runtime.errors import ApiError
from tienlen_runtime.server import Server
from tienlen_runtime.settings import ServiceSettings

SERVICE = accounts.DESCRIPTOR.services_by_name["AccountService"]
FIRST_CONTACT = 3


class BusyAtFirst:
    """Refuses every call until the client's patience for a first contact has run out."""

    first_call = None

    def __getattr__(self, name):
        async def handle(request, call):
            self.first_call = self.first_call or time.monotonic()
            if time.monotonic() < self.first_call + FIRST_CONTACT:
                raise ApiError("OVERLOADED", "Busy.")
            return accounts.GetServerInfoResponse(version="at last")

        return handle


async def test_a_refusal_counts_as_first_contact():
    patience = tienlen.Patience(first_contact=FIRST_CONTACT, longest_pause=0.2)
    async with (
        Server(ServiceSettings(listen="127.0.0.1:0"), {SERVICE: BusyAtFirst()}) as server,
        tienlen.Client(str(server.address), patience=patience) as client,
    ):
        assert (await client.server_info()).version == "at last"
