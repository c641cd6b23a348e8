import os
import signal

# Tests fork only to run another program, and gRPC's fork handlers can crash the child first.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
