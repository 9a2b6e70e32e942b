# shellcheck shell=bash
# Configures and builds a preset. Sourced by ./dev.

# Sets PRESET and BUILD.
use_preset() {
  PRESET=$1
  case $PRESET in
    release) BUILD=$ROOT/build ;;
    debug | sanitize | thread | fuzz | lint) BUILD=$ROOT/build/$PRESET ;;
    *) refuse "unknown preset '$PRESET'; the presets are release, debug, sanitize, thread and fuzz" ;;
  esac
  # Protobuf's headers mark the unused part of a list, and its library, which was built without the
  # sanitizer, does not.
  export ASAN_OPTIONS=detect_container_overflow=0
  export LSAN_OPTIONS="suppressions='$ROOT/tools/dev/leaks.txt'"
}

# Prints, a line each, the flags with which Clang finds the environment's C and C++ libraries.
clang_flags() {
  printf '%s\n' --target=x86_64-conda-linux-gnu "--gcc-toolchain=$ENVIRONMENT" \
    "--sysroot=$ENVIRONMENT/x86_64-conda-linux-gnu/sysroot"
}

configure() (
  # Only Clang has libFuzzer. The libraries were built by GCC, which names some templates as
  # Clang 17 did.
  if [[ $PRESET == sanitize || $PRESET == thread || $PRESET == fuzz ]]; then
    CFLAGS=$(clang_flags | sed 's/.*/"&"/' | tr '\n' ' ')
    export CC=clang-22 CXX=clang++-22 CFLAGS CXXFLAGS="$CFLAGS -fclang-abi-compat=17"
  fi
  cmake -S "$ROOT" --preset "$PRESET" --fresh --log-level=WARNING -DCMAKE_LINKER_TYPE=MOLD \
    -DALEA_TORCH_ROOT="$TORCH_ROOT" -DALEA_CUDA_ROOT="$CUDA_ROOT" >&2
)

build() {
  # CMake's cache holds paths into the environment and the checkout, so it goes when either moves.
  local stamp="$ENVIRONMENT $ROOT${TORCH_ROOT:+ $TORCH_ROOT}${CUDA_ROOT:+ $CUDA_ROOT}"
  if [[ $(cat "$BUILD/configured-for" 2>/dev/null) != "$stamp" ]]; then
    configure
    echo "$stamp" >"$BUILD/configured-for"
  fi
  cmake --build "$BUILD" --parallel "$JOBS" --target "$@" >&2
}

run_tests() {
  ctest --test-dir "$BUILD" --parallel "$JOBS" --output-on-failure --no-tests=error "$@"
}
