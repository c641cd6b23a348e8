version: v2
clean: true
inputs:
  - directory: ../..
    # The engine's service is not reachable by clients.
    exclude_paths: [../../protos/tienlen/v1/engine.proto]
plugins:
  - local: protoc-gen-es
    out: client/src/gen
    opt: [target=ts, import_extension=js]
