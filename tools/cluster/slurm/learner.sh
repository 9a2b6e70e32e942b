# shellcheck shell=bash disable=SC2154,SC2329
# The learner also exits with status 0 when it is stopped, so its report has to tell.
report=$(mktemp) || exit
trap 'rm -f "$report"' EXIT
learn() { exec "${command[@]}" --json >"$report"; }
finished() { cat "$report" && grep -q '"finished":true' "$report"; }

supervise true learn
status=$?
say "stopping the workers"
workers=(--user="$UID" --name="alea-worker-$SLURM_JOB_ID")
scancel "${workers[@]}" --state=PENDING
scancel "${workers[@]}" --state=RUNNING --batch --signal=TERM
exit "$status"
