# shellcheck shell=bash
# Finds or creates the conda environment that environment.yml describes. Sourced by ./dev.

MICROMAMBA_VERSION=2.9.0-0
MICROMAMBA_URL=${ALEA_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/$MICROMAMBA_VERSION/micromamba-linux-64}
MICROMAMBA_SHA256=${ALEA_MICROMAMBA_SHA256:-366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3}
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/alea
MICROMAMBA=$CACHE/micromamba-$MICROMAMBA_VERSION/micromamba

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# For bad usage.
refuse() {
  say "$@"
  exit 2
}

checksum() { sha256sum <"$1" | cut -d ' ' -f 1; }

# The cores, less any that a container's quota or 1 GB for each compiler rules out.
usable_jobs() {
  local jobs quota period memory
  jobs=$(nproc)
  if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
    jobs=$((quota / period < jobs ? quota / period : jobs))
  fi
  if read -r memory 2>/dev/null </sys/fs/cgroup/memory.max && [[ $memory != max ]]; then
    jobs=$((memory >> 30 < jobs ? memory >> 30 : jobs))
  fi
  echo $((jobs > 0 ? jobs : 1))
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
  elif command -v wget >/dev/null; then
    wget --quiet --timeout=20 --tries=2 --output-document "$2" "$1"
  else
    say "neither curl nor wget is on PATH"
    return 1
  fi
}

# Nothing is kept or run unless its checksum is right.
fetch_micromamba() {
  say "fetching $MICROMAMBA_URL"
  mkdir -p "${MICROMAMBA%/*}"
  local part=$MICROMAMBA.$$.part
  if ! download "$MICROMAMBA_URL" "$part"; then
    say "could not download micromamba"
  elif [[ $(checksum "$part") != "$MICROMAMBA_SHA256" ]]; then
    say "the download has checksum $(checksum "$part"), not $MICROMAMBA_SHA256, and was deleted"
  else
    chmod +x "$part" && mv "$part" "$MICROMAMBA" && return
  fi
  rm -f "$part"
  return 1
}

# Prints the program that creates environments. conda and mamba come last, since plug-ins can make
# them fail: Miniconda's asks for terms of service, even for channels that we do not use.
find_manager() {
  type -P "$MICROMAMBA" || type -P micromamba || { fetch_micromamba && echo "$MICROMAMBA"; } ||
    type -P mamba || type -P conda ||
    die "Install micromamba yourself and put it on PATH, or set ALEA_MICROMAMBA_URL to a mirror."
}

# Prints the folder of the torch package that an interpreter would import, and on a second line its
# version of CUDA, if it has one.
describe_torch() {
  "$1" -c 'import os, torch
assert torch.compiled_with_cxx11_abi(), "this PyTorch has the old C++ ABI"
print(os.path.dirname(torch.__file__), torch.version.cuda or "", sep="\n")' ||
    die "--torch needs a Python that can import PyTorch 2.7 or later, and '$1' is not one"
}

# Prints the given file or, for a CUDA version, its form with that build of libtorch and with the
# headers that CUDA graphs need. That form leaves out PyTorch for Python, which Alea itself does not
# use, and whose CUDA builds bring in a compiler.
describe_environment() {
  local file=$1 cuda=$2 line
  while IFS= read -r line; do
    if [[ -n $cuda && $line == *'- pytorch='* ]]; then continue; fi
    if [[ -n $cuda ]]; then line=${line/=cpu_mkl/=cuda${cuda/./}_mkl}; fi
    printf '%s\n' "$line"
    if [[ -n $cuda && $line == dependencies: ]]; then
      printf '  - %s\n' "cuda-version=$cuda" cuda-cudart-dev cuda-crt-dev_linux-64
    fi
  done <"$file"
}

create_environment() {
  local file=$1 gigabytes=$2 cuda=${3:-} manager
  if [[ -n $cuda ]]; then
    # A cluster's login node has no driver, and the solver would hold that against CUDA.
    export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-$cuda}
  fi
  manager=$(find_manager) || exit 1
  say "creating the environment in $ENVIRONMENT (once; about $gigabytes GB)"
  rm -rf "$ENVIRONMENT"
  describe_environment "$file" "$cuda" >"$ENVIRONMENT.yml"
  local create=("$manager" env create --quiet --prefix "$ENVIRONMENT" --file "$ENVIRONMENT.yml")
  if [[ ${manager##*/} == micromamba ]]; then
    export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$CACHE/mamba}
  fi
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "${create[@]}" >&2 ||
    die "${manager##*/} could not create the environment. Check that this machine reaches" \
      "conda-forge and that $CACHE has $((gigabytes + 2)) GB free (XDG_CACHE_HOME moves it)," \
      "then run ./dev again."
  touch "$ENVIRONMENT/.complete"
}

# provide_environment FILE GIGABYTES [CUDA]: sets ENVIRONMENT, and creates it if need be.
provide_environment() {
  ENVIRONMENT=$CACHE/env-$(checksum "$1" | cut -c 1-12)${3:+-cuda$3}
  if [[ ! -e $ENVIRONMENT/.complete ]]; then
    mkdir -p "$CACHE" || die "cannot create $CACHE. Set XDG_CACHE_HOME to a folder you can write."
    (
      # Two checkouts, or two jobs, may get here at once.
      if command -v flock >/dev/null; then flock 9; fi
      [[ -e $ENVIRONMENT/.complete ]] || create_environment "$@"
    ) 9>"$ENVIRONMENT.lock" || exit 1
  fi
}

# provide_python_environment VERSION: the whole environment if that is there and has this Python, and
# otherwise the part of it that the Python package needs.
provide_python_environment() {
  local whole=$ROOT/environment.yml part
  [[ $1 =~ ^3\.[0-9]+$ ]] || refuse "--python takes a version such as 3.12, not '$1'"
  ENVIRONMENT=$CACHE/env-$(checksum "$whole" | cut -c 1-12)
  if [[ -e $ENVIRONMENT/.complete && -e $ENVIRONMENT/bin/python$1 ]]; then return; fi
  part=$(mktemp)
  { sed '/above this line/,$d' "$whole" && grep -e '- nanobind=' "$whole" && echo "  - python=$1"; } >"$part"
  provide_environment "$part" 2
  rm "$part"
}

# Sets ENVIRONMENT, creates it if need be, and puts its tools first on PATH. The arguments are the
# CUDA versions of --cuda and of --torch, or empty. The second sets CUDA_ROOT, which has its headers.
# A third is the version of --python.
enter_environment() {
  local cuda=$1 wheel_cuda=$2 python=$3
  [[ $cuda =~ ^([0-9]+\.[0-9])?$ ]] || die "ALEA_CUDA_VERSION must be like 12.9, not '$cuda'"
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    die "environment.yml is for Linux on x86-64. Elsewhere, install its libraries and run CMake."
  CUDA_ROOT=''
  if [[ -n $wheel_cuda ]]; then
    provide_environment "$ROOT/tools/dev/cuda_headers.yml" 1 "$wheel_cuda"
    # shellcheck disable=SC2034 # build.sh reads it.
    CUDA_ROOT=$ENVIRONMENT
  fi
  if [[ -n $python ]]; then
    provide_python_environment "$python"
  else
    provide_environment "$ROOT/environment.yml" $((${#cuda} ? 10 : 3)) "$cuda"
  fi
  export PATH=$ENVIRONMENT/bin:$PATH
  export CC=$ENVIRONMENT/bin/x86_64-conda-linux-gnu-gcc
  export CXX=$ENVIRONMENT/bin/x86_64-conda-linux-gnu-g++
  export CMAKE_PREFIX_PATH=$ENVIRONMENT
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_DIR=${CCACHE_DIR:-$CACHE/ccache} CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1
  # Otherwise ccache preprocesses each file that it has not seen, and then the compiler does again.
  export CCACHE_DEPEND=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}
