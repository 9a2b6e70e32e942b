# shellcheck shell=bash disable=SC2154
# The shell stays above the program, to restart it and to requeue the job. It must outlive the
# program on every signal: once the shell ends, Slurm kills what is left with no time to save.

# The user's defaults for Slurm's commands would hide jobs from them.
unset "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SCONTROL_@}" SLURM_CLUSTERS

child='' stopping='' out_of_time=''
# A program that fails within this many seconds has failed quickly.
quick=120

say() { printf '%(%FT%T)T job %s on %s: %s\n' -1 "$job" "$SLURMD_NODENAME" "$*" >&2; }
stop_child() { [[ -z $child ]] || kill -TERM "$child" 2>/dev/null; }
trap 'stopping=1; stop_child' TERM INT
trap 'out_of_time=1; say "the time limit is near"; stop_child' USR1

requeue() {
  say "requeueing"
  for _ in 1 2 3; do
    if scontrol requeue "$job" || [[ $stopping ]]; then exit 0; fi
    sleep 3
  done
  exit 1
}

# Whether a program that ended with this status has no work left.
finished() { (($1 == 0)) && [[ -z $out_of_time ]]; }

# Runs a command to its end, which a signal to the job hastens.
attend() {
  "$@" &
  child=$!
  [[ -z $stopping$out_of_time ]] || stop_child
  # A signal cuts `wait` short.
  while kill -0 "$child" 2>/dev/null; do wait "$child"; done
  wait "$child"
  status=$?
  child=''
  [[ -z $stopping ]] || exit "$status"
}

# supervise CHECK COMMAND...: runs COMMAND until it has finished or has failed 8 times in quick
# succession, and after each failure CHECK, which may give up by failing.
supervise() {
  local check=$1 failures=0 started
  shift
  while [[ -z $out_of_time ]]; do
    say "starting"
    started=$SECONDS
    attend "$@"
    if finished "$status"; then return 0; fi
    say "the program ended with status $status"
    [[ -z $out_of_time ]] || break
    "$check" || return "$status"
    failures=$((SECONDS - started < quick ? failures + 1 : 1))
    ((failures < 8)) || return $((status ? status : 1))
    attend sleep $((1 << (failures - 1)))
  done
  requeue
}
