# shellcheck shell=bash
# The linters and the formatters. Sourced by ./dev.

# Prints the project's files that match the patterns, each ended by a zero byte.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

lint_cpp() {
  sources "$@" | xargs -0 clang-format --dry-run --Werror
  # This preset lists each file by itself, so that a missing include shows.
  use_preset lint
  build alea_grpc_sources
  local flags
  mapfile -t flags < <(clang_flags)
  sources "$@" | { grep -z '\.cc$' || true; } |
    xargs -0 -r -n 1 -P "$JOBS" clang-tidy --quiet -p "$BUILD" \
      "${flags[@]/#/--extra-arg=}" 2>&1 | sed '/warnings\? generated/d'
}

lint() {
  cd "$ROOT" || exit
  if (($#)); then
    git ls-files --error-unmatch --cached --others -- "$@" >/dev/null ||
      refuse "name files from the checkout's root"
    lint_cpp "$@"
    return
  fi
  buf lint proto
  local released
  for released in tests/fixtures/*/api.binpb; do buf breaking proto --against "$released"; done
  buf format --diff --exit-code proto
  sources dev .ci/run '*.sh' | xargs -0 shellcheck --external-sources
  ruff check .
  ruff format --check .
  mypy
  lint_cpp '*.cc' '*.h'
  say "lint passed"
}

format() {
  cd "$ROOT" || exit
  sources '*.cc' '*.h' | xargs -0 clang-format -i
  buf format --write proto
  protoc --proto_path=proto --python_out=tools/python/src --pyi_out=tools/python/src \
    proto/alea/v1/*.proto
  ruff format --quiet .
}
