version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  # The health check's names are not ours to choose.
  ignore:
    - grpc
breaking:
  use:
    - FILE
