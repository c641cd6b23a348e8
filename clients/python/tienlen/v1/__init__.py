"""The generated messages and gRPC stubs of the `tienlen.v1` API."""
