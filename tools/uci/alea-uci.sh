#!/bin/sh
# `alea uci`, for the programs that start an engine by its path alone.
exec "$(dirname "$(readlink -f "$0")")/alea" uci "$@"
