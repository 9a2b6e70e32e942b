#!/usr/bin/env bash
# Copies the program, with every library that it needs but the system's, into DIR/bin and DIR/lib.
# The copy runs without the build's environment, given LD_LIBRARY_PATH=DIR/lib.
set -euo pipefail
if (($# != 2)); then
  echo "usage: $0 BUILD_FOLDER DIR" >&2
  exit 2
fi
programs=("$1/bin/alea")
[[ ! -e $1/lib/libalea_torch.so ]] || programs+=("$1/lib/libalea_torch.so")

mkdir -p "$2/bin" "$2/lib"
cp "${programs[0]}" "$2/bin"
[[ -z ${programs[1]:-} ]] || cp "${programs[1]}" "$2/lib"
ldd "${programs[@]}" | sed -n 's|.* => \(/.*\) (0x.*|\1|p' | grep -Ev '^(/usr)?/lib' | sort -u |
  while read -r library; do
    cp --dereference --no-clobber "$library" "$2/lib"
    # MKL opens the code for the processor at run time, so ldd does not list it.
    if [[ ${library##*/} == libmkl_core.* ]]; then
      cp --dereference --no-clobber "${library%/*}"/libmkl_{def,mc3,avx2,avx512,vml_*}.so.* "$2/lib"
    fi
  done
