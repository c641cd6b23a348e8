"""The gateway: gRPC-Web and Connect in, gRPC to the lobby out. It also serves the web client."""
