"""The gRPC handlers. Each admits the caller, calls one domain function and converts back."""
