import os

# Tests fork only to run another program, and gRPC's fork handlers can crash the child first.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
