# shellcheck shell=bash
# Installs and packages what cmake/Install.cmake describes. Sourced by ./dev.

# Sets COMPONENTS and ARGUMENTS from a command's arguments.
read_components() {
  COMPONENTS=(program torch library)
  ARGUMENTS=()
  local argument
  for argument; do
    case $argument in
      --without-torch) COMPONENTS=(program) ;;
      -*) refuse "unknown flag '$argument'; the only one is --without-torch" ;;
      *) ARGUMENTS+=("$argument") ;;
    esac
  done
}

# install_into PREFIX COMPONENT...
install_into() {
  local prefix=$1 component
  for component in "${@:2}"; do
    cmake --install "$BUILD" --prefix "$prefix" --component "$component" --strip >/dev/null
  done
  # CMake strips only what it built, and these libraries carry the most that nothing needs.
  find "$prefix/lib/alea" -type f -regextype egrep \
    -regex '.*/lib(stdc\+\+|grpc(\+\+)?|protobuf|crypto|ssl|icuuc)\.so[^/]*' -exec strip --strip-unneeded {} +
  mkdir -p "$prefix"/share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  "$prefix/bin/alea" completion bash >"$prefix/share/bash-completion/completions/alea"
  "$prefix/bin/alea" completion zsh >"$prefix/share/zsh/site-functions/_alea"
  "$prefix/bin/alea" completion fish >"$prefix/share/fish/vendor_completions.d/alea.fish"
}

install_alea() {
  read_components "$@"
  ((${#ARGUMENTS[@]} == 1)) || refuse "install takes one folder, as in: ./dev install ~/.local"
  local prefix=${ARGUMENTS[0]}
  [[ $prefix == /* ]] || prefix=$PWD/$prefix
  { mkdir -p "$prefix" && [[ -w $prefix ]]; } || refuse "cannot write in '$prefix'"
  build alea
  install_into "$prefix" "${COMPONENTS[@]}"
  say "installed $prefix/bin/alea"
}

package() {
  read_components "$@"
  ((${#ARGUMENTS[@]} == 0)) || refuse "package takes no argument but --without-torch"
  build alea
  local dist=$BUILD/dist name
  name=$("$BUILD/bin/alea" --version | tr ' ' -)-$(uname -m)
  ((${#COMPONENTS[@]} > 1)) || name+=-without-torch
  rm -rf "${dist:?}/$name"
  install_into "$dist/$name" "${COMPONENTS[@]}"
  python "$ROOT/tools/dev/trim_icu.py" "$dist/$name"/lib/alea/libicudata.so.*.*
  # Workers fetch the small one, and the large one would take minutes to pack well.
  tar -C "$dist" --owner=0 --group=0 -cf - "$name" | gzip "-$((${#COMPONENTS[@]} > 1 ? 1 : 9))" >"$dist/$name.part"
  mv "$dist/$name.part" "$dist/$name.tar.gz"
  rm -rf "${dist:?}/$name"
  echo "$dist/$name.tar.gz"
  # Workers need no Python.
  ((${#COMPONENTS[@]} > 1)) || return 0
  local client_only
  for client_only in '' 1; do
    ALEA_CLIENT_ONLY=$client_only python -m pip wheel --quiet --no-deps --no-build-isolation \
      --wheel-dir "$dist" "$ROOT/tools/python"
  done
  printf '%s\n' "$dist"/*.whl
}
